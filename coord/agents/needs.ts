// Saves and clears an agent's need of its person.
import type { Board } from "../board.ts";
import type { Agent, Need } from "./agent.ts";

/** The caller must have redacted the text. */
export function saveNeed(board: Board, agent: Agent, need: Need): void {
  board.run("UPDATE agents SET need = ? WHERE id = ?", JSON.stringify(need), agent.id);
}

export function clearNeed(board: Board, agent: Agent): void {
  board.run("UPDATE agents SET need = NULL WHERE id = ?", agent.id);
}

/** The person has answered the agent's last question, or has moved on, so it is not shown again. */
export function closeQuestion(board: Board, { id }: Pick<Agent, "id">): void {
  board.run("UPDATE sessions SET open_question = NULL WHERE agent_id = ?", id);
}
