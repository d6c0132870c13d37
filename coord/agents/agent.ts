import type { Board } from "../board.ts";
import type { Moment, ProcessIdentity } from "../surroundings.ts";

/** A silence that has an explanation: a long command, or a question to its person. */
export type Activity = "command" | "waiting";

export interface Agent {
  id: string;
  name: string;
  handle: string | null;
  host: string;
  process: ProcessIdentity | null;
  worktree: string | null;
  branch: string | null;
  scope: string;
  activity: Activity | null;
  seen: Moment;
  ended: boolean;
}

interface AgentRow extends Omit<Agent, "process" | "seen" | "ended">, Moment {
  process: string | null;
  endedAt: number | null;
}

const SELECT_AGENTS = `SELECT id, name, handle, host, process, worktree, branch, scope, activity,
  seen_at AS wallMs, seen_awake_ms AS awakeMs, seen_boot AS boot, ended_at AS endedAt FROM agents`;

function select(board: Board, clause: string, ...parameters: unknown[]): Agent[] {
  const rows = board.all<AgentRow>(`${SELECT_AGENTS} ${clause}`, ...parameters);
  return rows.map(({ process, wallMs, awakeMs, boot, endedAt, ...agent }) => ({
    ...agent,
    process: process === null ? null : (JSON.parse(process) as ProcessIdentity),
    seen: { wallMs, awakeMs, boot },
    ended: endedAt !== null,
  }));
}

export function agentById(board: Board, id: string): Agent | undefined {
  return select(board, "WHERE id = ?", id)[0];
}

export function agentByName(board: Board, name: string): Agent | undefined {
  return select(board, "WHERE name = ?", name)[0];
}

export function agentByHandle(board: Board, handle: string): Agent | undefined {
  return select(board, "WHERE handle = ?", handle)[0];
}

/** Agents that live in a host's process, the last one heard from first. */
export function hostedAgents(board: Board): Agent[] {
  return select(board, "WHERE process IS NOT NULL ORDER BY seen_at DESC");
}

export function allAgents(board: Board): Agent[] {
  return select(board, "ORDER BY registered_at, name");
}
