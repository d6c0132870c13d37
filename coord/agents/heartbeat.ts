// Registers agents and records their heartbeats. Every call that an agent makes counts as a heartbeat.
import type { Board } from "../board.ts";
import { randomId } from "../ids.ts";
import { isSameIdentity, type ProcessIdentity } from "../runtime.ts";
import { type Activity, type Agent, agentByName } from "./agent.ts";
import { recordReturn } from "./ends.ts";
import { hostDied } from "./liveness.ts";

/**
 * What one call reveals about its caller: where it works, and which host runs it. An optional field that is
 * left out keeps its stored value, except `worktreeId`, which always goes with `worktree`.
 */
export interface Presence {
  worktree: string | null;
  worktreeId?: string;
  branch: string | null;
  handle?: string;
  host?: string;
  parentId?: string;
  process?: ProcessIdentity;
  activity?: Activity | null;
  hidesHalts?: boolean;
  /** The caller is a person who manages tasks or mail. Any other call lists the caller as an agent again. */
  isPerson?: boolean;
}

const NO_HOST = "cli";

/** Adds an agent under `name`, or under the first of name-2, name-3, … that is free. */
export function addAgent(board: Board, name: string, presence: Presence, id: string = randomId()): Agent {
  return board.write((now) => {
    const agent: Agent = {
      id,
      name: freeName(board, name),
      handle: null,
      host: NO_HOST,
      parentId: null,
      process: null,
      worktree: null,
      worktreeId: null,
      branch: null,
      scope: board.runtime.machine.scope(),
      activity: null,
      need: null,
      hidesHalts: false,
      isPerson: false,
      seen: now,
      ended: false,
      remote: null,
    };
    board.run(
      `INSERT INTO agents (id, name, host, scope, registered_at, seen_at, seen_awake_ms)
       VALUES (:id, :name, :host, :scope, :wallMs, :wallMs, :awakeMs)`,
      { ...agent, ...now },
    );
    return recordHeartbeat(board, agent, presence);
  });
}

/**
 * Saves the time of a call and what it reveals about the agent. An agent that was stale or gone is live again
 * afterwards.
 */
export function recordHeartbeat(board: Board, known: Agent, presence: Presence): Agent {
  const { runtime } = board;
  return board.write((now) => {
    const agent: Agent = {
      ...known,
      handle: presence.handle ?? known.handle,
      host: presence.host ?? known.host,
      parentId: presence.parentId ?? known.parentId,
      // A dead host is forgotten, or the agent would still count as gone after this heartbeat.
      process: presence.process ?? (hostDied(runtime, known) ? null : known.process),
      worktree: presence.worktree,
      worktreeId: presence.worktreeId ?? null,
      branch:
        presence.branch === known.branch ? known.branch : presence.branch && runtime.redact(presence.branch),
      scope: presence.process || presence.worktree !== known.worktree ? runtime.machine.scope() : known.scope,
      activity: presence.activity === undefined ? known.activity : presence.activity,
      hidesHalts: presence.hidesHalts ?? known.hidesHalts,
      isPerson: presence.isPerson ?? false,
      seen: now,
      ended: false,
    };
    const hasLostHost = known.process !== null && !isSameIdentity(known.process, agent.process);
    if (known.ended || hasLostHost) recordReturn(board, known, now.wallMs);
    if (agent.handle !== known.handle) {
      // A handle is unique, so it is taken from any agent that had it before.
      board.run("UPDATE agents SET handle = NULL WHERE handle = ?", agent.handle);
    }
    if (agent.worktree !== known.worktree) {
      // If the worktree itself was moved, the other agents in it get the new path too.
      board.run(
        "UPDATE agents SET worktree = :worktree WHERE worktree_id = :worktreeId AND scope = :scope",
        agent,
      );
    }
    board.run(
      `UPDATE agents SET handle = :handle, host = :host, parent_id = :parentId, process = :process,
         worktree = :worktree, worktree_id = :worktreeId, branch = :branch, scope = :scope, activity = :activity,
         hides_halts = :hidesHalts, is_person = :isPerson,
         seen_at = :wallMs, seen_awake_ms = :awakeMs, seen_boot = :boot, ended_at = NULL
       WHERE id = :id`,
      {
        ...agent,
        ...now,
        process: agent.process && JSON.stringify(agent.process),
        hidesHalts: Number(agent.hidesHalts),
        isPerson: Number(agent.isPerson),
      },
    );
    return agent;
  });
}

export function freeName(board: Board, wanted: string): string {
  let name = wanted;
  for (let suffix = 2; agentByName(board, name); suffix++) name = `${wanted}-${suffix}`;
  return name;
}
