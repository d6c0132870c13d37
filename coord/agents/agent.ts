// The agent record, and the queries that find agents on the board.
import type { Board } from "../board.ts";
import { AGENT_LISTED_MS, ROSTER_MAX } from "../limits.ts";
import {
  type BoardRuntime,
  isSameIdentity,
  type Machine,
  type Moment,
  type ProcessIdentity,
} from "../runtime.ts";

/**
 * Why an agent may be silent and still be live: it is inside a tool call ("command"), or its turn has ended
 * and it waits for its person ("waiting").
 */
export type Activity = "command" | "waiting";

/** Why an agent cannot go on without its person. An agent that has simply finished has no need. */
export interface Need {
  kind: "question" | "permission" | "limit" | "interrupted";
  /** One redacted line: the question, the command, or the host's message. */
  text: string;
  atMs: number;
  /**
   * Set while the host shows a prompt, which can be answered only in the host. It is the id of the tool call
   * that is held up, or "" if that is not known.
   */
  call?: string;
}

/**
 * The first two states are live.
 * - active: it was seen within `staleAfterMs`, or is inside a tool call.
 * - waiting: its turn has ended, or is held up by a prompt, and it waits for its person.
 * - stale: it has been silent for too long, and may or may not come back.
 * - gone: its session ended, its host died, its worktree was removed, or it left.
 */
export const AGENT_STATES = ["active", "waiting", "stale", "gone"] as const;

export interface Agent {
  id: string;
  name: string;
  /**
   * The key by which a later call is recognised as this agent's, such as `session:<host>:<id>` or
   * `worktree:<id>`. Null for an agent that is known only by its name.
   */
  handle: string | null;
  /** The program that runs the agent, such as "claude". It is "cli" when no host is known. */
  host: string;
  /** Set for a subagent. */
  parentId: string | null;
  /** The host's process. When it dies, the agent is gone. */
  process: ProcessIdentity | null;
  worktree: string | null;
  /**
   * Git's id for the worktree. It survives a move, and differs for a new worktree at a removed one's path.
   */
  worktreeId: string | null;
  branch: string | null;
  /** The `Machine.scope` in which `worktree` is a valid path. A container sees other folders. */
  scope: string;
  activity: Activity | null;
  need: Need | null;
  /**
   * True if the host can stop without firing a hook, for example at a usage limit. Any silence of such an
   * agent counts as waiting.
   */
  hidesHalts: boolean;
  /** It stands for a person who only manages tasks and mail, and so is not listed among the agents. */
  isPerson: boolean;
  /** The time of its last heartbeat. */
  seen: Moment;
  /** True once its session has ended or it has left. Its next heartbeat clears this. */
  ended: boolean;
  /**
   * Set for an agent of another board that shares the tasks. Its state is what the team's list last said, and
   * is unknown once this board no longer follows the list.
   */
  remote: { machine: string; state: (typeof AGENT_STATES)[number] | "unknown" } | null;
}

interface AgentRow
  extends Omit<Agent, "process" | "need" | "hidesHalts" | "isPerson" | "seen" | "ended" | "remote">,
    Moment {
  hidesHalts: number;
  isPerson: number;
  process: string | null;
  need: string | null;
  remote: string | null;
  endedAt: number | null;
}

const SELECT_AGENTS = `SELECT id, name, handle, host, parent_id AS parentId, process, worktree, worktree_id AS worktreeId,
  branch, scope, activity, need, hides_halts AS hidesHalts, is_person AS isPerson, remote,
  seen_at AS wallMs, seen_awake_ms AS awakeMs, seen_boot AS boot, ended_at AS endedAt FROM agents`;

function select(board: Board, clause: string, ...parameters: unknown[]): Agent[] {
  const rows = board.all<AgentRow>(`${SELECT_AGENTS} ${clause}`, ...parameters);
  return rows.map(({ process, wallMs, awakeMs, boot, endedAt, ...agent }) => ({
    ...agent,
    process: process === null ? null : (JSON.parse(process) as ProcessIdentity),
    need: agent.need === null ? null : (JSON.parse(agent.need) as Need),
    remote: agent.remote === null ? null : (JSON.parse(agent.remote) as Agent["remote"]),
    hidesHalts: agent.hidesHalts === 1,
    isPerson: agent.isPerson === 1,
    seen: { wallMs, awakeMs, boot },
    ended: endedAt !== null,
  }));
}

/** Returns the id that stands for the agent's session. A subagent belongs to its parent's session. */
export const sessionOf = ({ id, parentId }: Agent): string => parentId ?? id;

export function agentById(board: Board, id: string): Agent | undefined {
  return select(board, "WHERE id = ?", id)[0];
}

export function agentByName(board: Board, name: string): Agent | undefined {
  return select(board, "WHERE name = ?", name)[0];
}

export function agentByHandle(board: Board, handle: string): Agent | undefined {
  return select(board, "WHERE handle = ?", handle)[0];
}

/** Whether any agent has a known host process. If none has, callers need not look up their ancestors. */
export function hasHostedAgents(board: Board): boolean {
  return board.get("SELECT 1 FROM agents WHERE process IS NOT NULL") !== undefined;
}

/** Returns the agents that one host process runs, the most recently seen first. */
export function agentsInProcess(board: Board, identity: ProcessIdentity): Agent[] {
  const sharingPid = select(
    board,
    "WHERE process IS NOT NULL AND process ->> 'pid' = ? ORDER BY seen_at DESC",
    identity.pid,
  );
  return sharingPid.filter(({ process }) => isSameIdentity(identity, process));
}

/** Returns the subagents that have not ended, the most recently seen first. */
export function subagentsOf(board: Board, parent: Agent): Agent[] {
  return select(board, "WHERE parent_id = ? AND ended_at IS NULL ORDER BY seen_at DESC", parent.id);
}

/**
 * Returns the agents that `status` shows: all that were seen recently, except people and ended subagents, and
 * all that hold a task. Of other boards it shows the live ones. If a worktree was moved, its agents have the new
 * path.
 */
export function listedAgents(board: Board): Agent[] {
  return select(
    board,
    `WHERE id IN (
       SELECT id FROM agents
       WHERE seen_at >= ? AND remote IS NULL AND NOT is_person AND (parent_id IS NULL OR ended_at IS NULL)
       UNION SELECT id FROM agents WHERE remote ->> 'state' IN ('active', 'waiting') AND NOT is_person
       UNION SELECT holder_id FROM tasks WHERE holder_id IS NOT NULL
     )
     ORDER BY registered_at, name`,
    recentSinceMs(board),
  ).map((agent) => ({
    ...agent,
    worktree: currentWorktreeOf(board.runtime, agent)?.path ?? agent.worktree,
  }));
}

/** Returns this board's agents and people that were seen recently and have not ended. Holders are cut last. */
export function recentOwnAgents(board: Board): Agent[] {
  return select(
    board,
    `WHERE id IN (
       SELECT id FROM agents WHERE remote IS NULL AND ended_at IS NULL AND seen_at >= ?
       ORDER BY id IN (SELECT holder_id FROM tasks WHERE holder_id IS NOT NULL) DESC, seen_at DESC LIMIT +?
     ) ORDER BY id`,
    recentSinceMs(board),
    ROSTER_MAX.agents,
  );
}

/** "Recently" counts back from the last call of any agent here, so a weekend without work drops nobody. */
function recentSinceMs(board: Board): number {
  const { clock, staleAfterMs } = board.runtime;
  const lastCallMs = board.number(
    "SELECT seen_at FROM agents WHERE remote IS NULL ORDER BY seen_at DESC LIMIT 1",
  );
  return Math.min(clock.now().wallMs, lastCallMs) - Math.max(AGENT_LISTED_MS, staleAfterMs);
}

/** Returns the agents of other boards that are called `name` there, the most recently seen first. */
export function remoteAgentsNamed(board: Board, name: string): Agent[] {
  const clause = "WHERE substr(name, 1, length(:name) + 1) = :name || '@' COLLATE NOCASE";
  return select(board, `${clause} ORDER BY seen_at DESC`, { name });
}

/**
 * Looks up where the agent's worktree is now. Returns undefined if git no longer knows the worktree, and null
 * if the agent has none or is in another scope (a container, say), whose folders cannot be checked.
 */
export function currentWorktreeOf(
  { machine }: BoardRuntime,
  { worktree, worktreeId, scope }: Agent,
): ReturnType<Machine["locateWorktree"]> | null {
  const isKnown = worktree !== null && worktreeId !== null && scope === machine.scope();
  return isKnown ? machine.locateWorktree(worktreeId, worktree) : null;
}
