// The ids of what has been forgotten of the tasks. The board keeps them for good, so that the text cannot come
// back with a task file, a plan, or a team's list that was restored.
import type { Board } from "../board.ts";
import type { Forgotten } from "./erasure.ts";

/** `;` follows `:` in ASCII, so the range holds the keys of the task's lines. */
const TOUCHES = "SELECT 1 FROM forgotten WHERE id = :uid OR id BETWEEN :uid || ':' AND :uid || ';'";

export function forgottenOn(board: Board): Forgotten {
  return {
    has: (id) => board.get("SELECT 1 FROM forgotten WHERE id = ?", id) !== undefined,
    touches: (uid) => board.get(TOUCHES, { uid }) !== undefined,
  };
}

export function markForgotten(board: Board, ids: readonly string[]): void {
  board.run("INSERT OR IGNORE INTO forgotten SELECT value FROM json_each(?)", JSON.stringify(ids));
}
