import type { Agent } from "../../../../coord/agents/agent.ts";
import { saveTodos, todosOf } from "../../../../coord/agents/todos.ts";
import { TODOS_PER_AGENT_MAX } from "../../../../coord/limits.ts";
import { openSqlite } from "../../../../coord/sqlite/library.ts";
import type { StoredTodos, TodoChange, TodoUpdate } from "../../../../hooks/event.ts";
import { clip, oneLine } from "../../../core/text/text.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";

const TODO_CHARS_MAX = 200;
const HOST_DATABASE_WAIT_MS = 200;

/** Brings the board's copy of the agent's to-do list in line with what it has just done in its host. */
export function updateTodos(
  { board, redact }: Workspace,
  agent: Agent,
  reported: TodoUpdate | StoredTodos,
): void {
  const update = "database" in reported ? readStoredTodos(reported) : reported;
  if (!update) return;
  const { isWholeList, items } = update;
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

/**
 * Undefined if the host has no such list, or it cannot be read now. The agent may even have dropped the
 * table, and none of that is a fault of the hook.
 */
function readStoredTodos({ database, query }: StoredTodos): TodoUpdate | undefined {
  try {
    const sqlite = openSqlite(database, { readonly: true, timeout: HOST_DATABASE_WAIT_MS });
    try {
      return { isWholeList: true, items: sqlite.prepare<[], TodoChange>(query).all() };
    } finally {
      sqlite.close();
    }
  } catch {
    return undefined;
  }
}
