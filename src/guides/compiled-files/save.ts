// Saves compiled pitfalls and playbooks on the board, and deletes the rows that are no longer needed.
import { existsSync } from "node:fs";
import type { Board } from "../../../coord/board.ts";
import { ifWritable } from "../../../coord/sqlite/fault.ts";

interface CacheTable {
  name: string;
  /** The named SQL parameters of a row, in the order of the columns. */
  values: string;
}

/** A cache has two tables, so that worktrees with the same files share one compiled form. */
export interface CacheTables {
  /** A row for each source in each folder, with at least the columns `folder`, `stamp` and `hash`. */
  sources: CacheTable;
  /** A row for each distinct text, whose key is the column `hash`. */
  contents: CacheTable;
}

/**
 * Saves the entries of one folder. `writeMore` runs in the same transaction. A board that is locked, full or
 * read-only is left alone: the caller has its answer already, and the next one compiles again.
 */
export function saveEntries(
  board: Board,
  { sources, contents }: CacheTables,
  folder: string,
  entries: readonly object[],
  writeMore?: () => void,
): void {
  ifWritable(() => {
    // Worktrees are removed without waysign being told, so every save looks for folders that are gone.
    const goneFolders = board
      .all<{ folder: string }>(`SELECT DISTINCT folder FROM ${sources.name}`)
      .filter((row) => !existsSync(row.folder));
    board.write(() => {
      for (const entry of entries) {
        const row = { ...entry, folder };
        board.run(`INSERT OR IGNORE INTO ${contents.name} VALUES (${contents.values})`, row);
        board.run(`INSERT OR REPLACE INTO ${sources.name} VALUES (${sources.values})`, row);
      }
      for (const row of goneFolders) board.run(`DELETE FROM ${sources.name} WHERE folder = ?`, row.folder);
      writeMore?.();
      board.run(`DELETE FROM ${contents.name} WHERE hash NOT IN (SELECT hash FROM ${sources.name})`);
    });
  });
}
