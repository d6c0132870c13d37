// The board's key-value store. A "fact" is one named JSON value in the table `facts`, for state that is too
// small for a table of its own, such as the last sync's error.
import type { Board } from "./board.ts";

export interface Fact<T> {
  read(board: Board): T | undefined;
  write(board: Board, value: T): void;
}

/** Returns typed accessors for the value that is stored under `name`. */
export function defineFact<T>(name: string): Fact<T> {
  return {
    read(board) {
      const row = board.get<{ value: string }>("SELECT value FROM facts WHERE name = ?", name);
      return row && (JSON.parse(row.value) as T);
    },
    write(board, value) {
      board.run("INSERT OR REPLACE INTO facts (name, value) VALUES (?, ?)", name, JSON.stringify(value));
    },
  };
}

/** Deletes every fact whose name starts with `prefix`. */
export function deleteFacts(board: Board, prefix: string): void {
  board.run("DELETE FROM facts WHERE substr(name, 1, length(:prefix)) = :prefix", { prefix });
}
