import type { Agent } from "../../../../coord/agents/agent.ts";
import { saveTodos, todosOf } from "../../../../coord/agents/todos.ts";
import { TODOS_PER_AGENT_MAX } from "../../../../coord/limits.ts";
import type { TodoUpdate } from "../../../../hooks/event.ts";
import { clip, oneLine } from "../../../core/text/text.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";

const TODO_CHARS_MAX = 200;

/** Brings the board's copy of the agent's to-do list in line with what it has just done in its host. */
export function updateTodos(
  { board, redact }: Workspace,
  agent: Agent,
  { isWholeList, items }: TodoUpdate,
): void {
  board.write(({ wallMs: atMs }) => {
    const earlier = isWholeList ? [] : todosOf(board, agent);
    // When an agent adds to a list that it has finished, it has begun new work, and the count starts again.
    const kept = earlier.every(({ status }) => status === "done") && items[0]?.text ? [] : earlier;
    const todos = new Map(kept.map((todo) => [todo.id, todo]));
    for (const { id, text: rawText, status: newStatus } of items.slice(0, TODOS_PER_AGENT_MAX)) {
      const known = todos.get(id);
      const text = rawText ? clip(oneLine(redact(rawText)), TODO_CHARS_MAX) : known?.text;
      const status = newStatus ?? known?.status ?? "pending";
      if (status === "dropped") todos.delete(id);
      else if (text) todos.set(id, { id, text, status, atMs });
    }
    saveTodos(board, agent, [...todos.values()]);
  });
}
