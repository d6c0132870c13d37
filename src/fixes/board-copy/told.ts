// What each agent has been told, since a notice costs its attention and none may come twice.
import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { derivedId } from "../../core/hash.ts";
import { NOTICE_REMEMBERED_MS } from "./limits.ts";

const commandKey = (command: string): string => derivedId(16, command);

/** Notes that the agent hears of `subject` now, and returns whether that is news to it. */
export function tellOnce(board: Board, agent: Agent, subject: string, command = ""): boolean {
  return board.write(({ wallMs }) => {
    board.run("DELETE FROM told WHERE agent_id = ? AND at < ?", agent.id, wallMs - NOTICE_REMEMBERED_MS);
    const sql = "INSERT OR IGNORE INTO told (agent_id, subject, command, at) VALUES (?, ?, ?, ?)";
    return board.run(sql, agent.id, subject, commandKey(command), wallMs) > 0;
  });
}

export function wasTold(board: Board, agent: Agent, subject: string): boolean {
  const sql = "SELECT 1 FROM told WHERE agent_id = ? AND subject = ? AND at >= ?";
  const sinceMs = board.surroundings.clock.now().wallMs - NOTICE_REMEMBERED_MS;
  return board.get(sql, agent.id, subject, sinceMs) !== undefined;
}

/** A context that was cleared or compacted has lost it all. */
export function forgetAllTold(board: Board, agent: Agent): void {
  board.run("DELETE FROM told WHERE agent_id = ?", agent.id);
}

/** Once a command has passed, its next failure is news again. */
export function forgetTold(board: Board, agent: Agent, command: string): void {
  if (!board.get("SELECT 1 FROM told WHERE agent_id = ?", agent.id)) return;
  board.run("DELETE FROM told WHERE agent_id = ? AND command = ?", agent.id, commandKey(command));
}
