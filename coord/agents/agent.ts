import type { Board } from "../board.ts";
import { AGENT_LISTED_MS } from "../limits.ts";
import type { Machine, Moment, ProcessIdentity, Surroundings } from "../surroundings.ts";
import { isSameIdentity } from "../surroundings.ts";

/** A silence that has an explanation: a call in flight, or a host that has stopped for its person. */
export type Activity = "command" | "waiting";

export interface Agent {
  id: string;
  name: string;
  handle: string | null;
  host: string;
  parentId: string | null;
  process: ProcessIdentity | null;
  worktree: string | null;
  /** Stays when the worktree is moved, and differs for a new one in a removed one's place. */
  worktreeId: string | null;
  branch: string | null;
  scope: string;
  activity: Activity | null;
  /** Its host fires no hook at some halts, such as one at a usage limit. */
  hidesHalts: boolean;
  seen: Moment;
  ended: boolean;
}

interface AgentRow extends Omit<Agent, "process" | "hidesHalts" | "seen" | "ended">, Moment {
  hidesHalts: number;
  process: string | null;
  endedAt: number | null;
}

const SELECT_AGENTS = `SELECT id, name, handle, host, parent_id AS parentId, process, worktree, worktree_id AS worktreeId,
  branch, scope, activity, hides_halts AS hidesHalts,
  seen_at AS wallMs, seen_awake_ms AS awakeMs, seen_boot AS boot, ended_at AS endedAt FROM agents`;

function select(board: Board, clause: string, ...parameters: unknown[]): Agent[] {
  const rows = board.all<AgentRow>(`${SELECT_AGENTS} ${clause}`, ...parameters);
  return rows.map(({ process, wallMs, awakeMs, boot, endedAt, ...agent }) => ({
    ...agent,
    process: process === null ? null : (JSON.parse(process) as ProcessIdentity),
    hidesHalts: agent.hidesHalts === 1,
    seen: { wallMs, awakeMs, boot },
    ended: endedAt !== null,
  }));
}

/** A subagent is part of its parent's session. */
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

export function hasHostedAgents(board: Board): boolean {
  return board.get("SELECT 1 FROM agents WHERE process IS NOT NULL") !== undefined;
}

/** The agents that live in one process, the last one heard from first. */
export function agentsInProcess(board: Board, identity: ProcessIdentity): Agent[] {
  const sharingPid = select(
    board,
    "WHERE process IS NOT NULL AND process ->> 'pid' = ? ORDER BY seen_at DESC",
    identity.pid,
  );
  return sharingPid.filter(({ process }) => isSameIdentity(identity, process));
}

/** Those that have not ended, the last one heard from first. */
export function subagentsOf(board: Board, parent: Agent): Agent[] {
  return select(board, "WHERE parent_id = ? AND ended_at IS NULL ORDER BY seen_at DESC", parent.id);
}

/** Those heard from lately, but for subagents that have ended, and those that hold a task. Each is where its worktree is now. */
export function listedAgents(board: Board): Agent[] {
  const { clock, staleAfterMs } = board.surroundings;
  // Counted from the last call of any agent, so that a weekend's sleep drops nobody.
  const lastCallMs = Math.min(clock.now().wallMs, board.number("SELECT max(seen_at) FROM agents"));
  return select(
    board,
    `WHERE id IN (
       SELECT id FROM agents WHERE seen_at >= ? AND (parent_id IS NULL OR ended_at IS NULL)
       UNION SELECT holder_id FROM tasks WHERE holder_id IS NOT NULL
     )
     ORDER BY registered_at, name`,
    lastCallMs - Math.max(AGENT_LISTED_MS, staleAfterMs),
  ).map((agent) => ({ ...agent, worktree: worktreeNow(board.surroundings, agent)?.path ?? agent.worktree }));
}

/** Null where it has none, or that cannot be told from here. Undefined once git has forgotten it. */
export function worktreeNow(
  { machine }: Surroundings,
  { worktree, worktreeId, scope }: Agent,
): ReturnType<Machine["locateWorktree"]> | null {
  const isKnown = worktree !== null && worktreeId !== null && scope === machine.scope();
  return isKnown ? machine.locateWorktree(worktreeId, worktree) : null;
}
