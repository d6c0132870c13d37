// A copy of the to-do list that an agent keeps in its host. It only shows what the agent is doing: its items
// are not tasks, and nobody can claim them.
import type { Board } from "../board.ts";
import { TODOS_PER_AGENT_MAX } from "../limits.ts";
import type { Agent } from "./agent.ts";

export interface Todo {
  id: string;
  text: string;
  status: "pending" | "doing" | "done";
  /** When it was last written. */
  atMs: number;
}

/** Returns the list in the host's order. */
export function todosOf(board: Board, agent: Agent): Todo[] {
  return board.all(
    "SELECT id, text, status, at AS atMs FROM todos WHERE agent_id = ? ORDER BY rowid",
    agent.id,
  );
}

/** Replaces the whole list. The caller must have redacted the texts. */
export function saveTodos(board: Board, agent: Agent, todos: readonly Todo[]): void {
  board.write(() => {
    board.run("DELETE FROM todos WHERE agent_id = ?", agent.id);
    for (const todo of todos.slice(-TODOS_PER_AGENT_MAX))
      board.run("INSERT INTO todos VALUES (:agentId, :id, :text, :status, :atMs)", {
        ...todo,
        agentId: agent.id,
      });
  });
}
