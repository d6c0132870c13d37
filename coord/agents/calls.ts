// The tool calls that agents have begun and not yet ended, as reported by the hooks. They keep an agent live
// during a long command, and show which agent of a session has started a `waysign` process.

import type { Board } from "../board.ts";
import { CALLS_PER_AGENT_MAX } from "../limits.ts";
import type { Agent } from "./agent.ts";

export interface ToolCall {
  agentId: string;
  id: string;
  /** The kind of tool, such as "shell" or "edit", or `BACKGROUND`. */
  kind: string;
  /** The shell command, or the words of a call to one of waysign's own tools. */
  text: string;
  cwd: string | null;
  /** Identifies the process that runs this call, once a `waysign` command has been matched to it. */
  runner: string | null;
  atMs: number;
}

/**
 * The kind of a command that keeps running after its tool call has returned. It can outlast a turn, and does
 * not count as its agent's activity.
 */
export const BACKGROUND = "background";

const COLUMNS = "agent_id AS agentId, id, kind, text, cwd, runner, at AS atMs";

/** Records the start of a tool call. The caller must have redacted `text`. */
export function beginCall(
  board: Board,
  agent: Agent,
  { id, kind, text, cwd }: Pick<ToolCall, "id" | "kind" | "text" | "cwd">,
): void {
  board.write(({ wallMs }) => {
    const sql = "INSERT OR REPLACE INTO calls (agent_id, id, kind, text, cwd, at) VALUES (?, ?, ?, ?, ?, ?)";
    board.run(sql, agent.id, id, kind, text, cwd, wallMs);
    // No hook reports the end of a call that the host refused, so the oldest calls are dropped.
    for (const old of callsOf(board, agent).slice(CALLS_PER_AGENT_MAX)) endCall(board, agent, old.id);
    if (kind !== BACKGROUND) setActivity(board, agent, "command");
  });
}

/** Records the end of a tool call. Returns the call, or undefined if its start was never recorded. */
export function endCall(board: Board, agent: Agent, id: string): ToolCall | undefined {
  return board.write(() => {
    const calls = callsOf(board, agent);
    board.run("DELETE FROM calls WHERE agent_id = ? AND id = ?", agent.id, id);
    setActivity(
      board,
      agent,
      calls.some((call) => call.id !== id && call.kind !== BACKGROUND) ? "command" : null,
    );
    return calls.find((call) => call.id === id);
  });
}

/**
 * Ends all of the agent's calls except background commands, and sets its activity. No call is in flight
 * between two turns, so this also clears calls whose end no hook reported.
 */
export function endAllCalls(board: Board, agent: Agent, activity: Agent["activity"] = null): void {
  board.write(() => {
    board.run("DELETE FROM calls WHERE agent_id = ? AND kind != ?", agent.id, BACKGROUND);
    setActivity(board, agent, activity);
  });
}

/**
 * Ends the agent's background commands, except those whose ids are in `running`. Returns whether any is left.
 */
export function keepBackgroundCalls(board: Board, agent: Agent, running: readonly string[]): boolean {
  const sql =
    "DELETE FROM calls WHERE agent_id = ? AND kind = ? AND id NOT IN (SELECT value FROM json_each(?))";
  board.run(sql, agent.id, BACKGROUND, JSON.stringify(running));
  return callsOf(board, agent).some(({ kind }) => kind === BACKGROUND);
}

/** Returns the agent's calls in flight, newest first. */
export function callsOf(board: Board, agent: Agent): ToolCall[] {
  return board.all<ToolCall>(`SELECT ${COLUMNS} FROM calls WHERE agent_id = ? ORDER BY at DESC`, agent.id);
}

/** Returns the calls in flight of all agents in a worktree, newest first. */
export function callsInWorktree(board: Board, worktree: string): ToolCall[] {
  const inWorktree = "EXISTS (SELECT 1 FROM agents WHERE agents.id = agent_id AND worktree = ?)";
  return board.all<ToolCall>(`SELECT ${COLUMNS} FROM calls WHERE ${inWorktree} ORDER BY at DESC`, worktree);
}

/**
 * Whether the agent is running a subagent whose calls cannot be told from its own. Text meant for the agent
 * may then reach the subagent instead, so mail must not be marked as read.
 */
export function hasHiddenSubagent(board: Board, agent: Agent): boolean {
  return callsOf(board, agent).some(({ kind }) => kind === "hidden_subagent");
}

/** Ties a call to the process that runs it, so that no other process is matched to the same call. */
export function assignRunner(board: Board, { agentId, id }: ToolCall, runner: string): void {
  board.run("UPDATE calls SET runner = ? WHERE agent_id = ? AND id = ?", runner, agentId, id);
}

export function setActivity(board: Board, agent: Agent, activity: Agent["activity"]): void {
  board.run("UPDATE agents SET activity = ? WHERE id = ?", activity, agent.id);
}
