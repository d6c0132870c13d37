// Remembers which notices each agent has been shown, so that none takes up its context twice. The table
// `told` holds a key for each notice's subject, and a hash of the command that led to it.

import type { Agent } from "../../coord/agents/agent.ts";
import type { Board } from "../../coord/board.ts";
import { derivedId } from "../core/hash.ts";
import { MINUTE } from "../core/time/duration.ts";

/** After this long an agent may have lost a notice from its context, so the notice may be shown again. */
const NOTICE_REMEMBERED_MS = 30 * MINUTE;

const commandKey = (command: string): string => derivedId(16, command);

/**
 * Records that the agent is shown a notice on `subject` now. Returns false if it has been shown one recently.
 */
export function markShownOnce(board: Board, agent: Agent, subject: string, command = ""): boolean {
  return board.write(({ wallMs }) => {
    board.run("DELETE FROM told WHERE agent_id = ? AND at < ?", agent.id, wallMs - NOTICE_REMEMBERED_MS);
    const sql = "INSERT OR IGNORE INTO told (agent_id, subject, command, at) VALUES (?, ?, ?, ?)";
    return board.run(sql, agent.id, subject, commandKey(command), wallMs) > 0;
  });
}

export function wasShown(board: Board, agent: Agent, subject: string): boolean {
  const sql = "SELECT 1 FROM told WHERE agent_id = ? AND subject = ? AND at >= ?";
  const sinceMs = board.runtime.clock.now().wallMs - NOTICE_REMEMBERED_MS;
  return board.get(sql, agent.id, subject, sinceMs) !== undefined;
}

/** Call it when the agent's context was cleared or compacted, since it has lost its notices then. */
export function clearAllShown(board: Board, agent: Agent): void {
  board.run("DELETE FROM told WHERE agent_id = ?", agent.id);
}

/** Call it when a command has passed, so that the agent gets a notice again if that command fails later. */
export function clearShownFor(board: Board, agent: Agent, command: string): void {
  if (!board.get("SELECT 1 FROM told WHERE agent_id = ?", agent.id)) return;
  board.run("DELETE FROM told WHERE agent_id = ? AND command = ?", agent.id, commandKey(command));
}
