// Agents' ends and returns, for the board's history. Subagents are left out, since a session may start
// dozens.

import type { Board } from "../board.ts";
import { addToHistory, type EndCause, type HistoryEvent, type HistoryQuery } from "../history.ts";
import { type Agent, agentById } from "./agent.ts";
import { agentState, hostDied } from "./liveness.ts";

export function recordEnd(board: Board, agent: Agent, cause: EndCause, atMs: number): void {
  if (agent.parentId === null) addToHistory(board, { kind: "end", agent: agent.name, cause, atMs });
}

/**
 * Records that an agent is back, if it had ended or its host had died. `known` is the agent as it was before
 * the call. The death of a host is recorded here too, because the call replaces the only evidence of it.
 */
export function recordReturn(board: Board, known: Agent, atMs: number): void {
  if (known.parentId !== null || !(known.ended || hostDied(board.runtime, known))) return;
  if (!known.ended) addToHistory(board, unreportedEndOf(board, known));
  addToHistory(board, { kind: "resume", agent: known.name, atMs });
}

/**
 * Returns the ends that no hook has reported, newest first: a host that is killed fires none, and nor does
 * the removal of a worktree.
 */
export function unreportedEnds(board: Board, { sinceMs, limit }: HistoryQuery): HistoryEvent[] {
  const now = board.runtime.clock.now();
  const rows = board.all<{ id: string }>(
    `SELECT id FROM agents WHERE seen_at >= ? AND ended_at IS NULL AND parent_id IS NULL AND remote IS NULL
     ORDER BY seen_at DESC`,
    sinceMs,
  );
  const ends: HistoryEvent[] = [];
  for (const { id } of rows) {
    const agent = agentById(board, id);
    if (agent && agentState(board.runtime, agent, now) === "gone") ends.push(unreportedEndOf(board, agent));
    if (ends.length === limit) break;
  }
  return ends;
}

/** Nobody saw the moment of such an end, so it gets the time of the agent's last call. */
function unreportedEndOf({ runtime }: Board, agent: Agent): HistoryEvent {
  const cause = hostDied(runtime, agent) ? "host_died" : "worktree_removed";
  return { kind: "end", agent: agent.name, cause, atMs: agent.seen.wallMs };
}
