// The compiled copy, as the board keeps it.
import { existsSync } from "node:fs";
import type { Board } from "../../../coord/board.ts";
import { PITFALLS_IN_HAND } from "./limits.ts";
import type { Compiled } from "./pitfall.ts";

export interface Entry {
  name: string;
  stamp: string;
  hash: string;
  fingerprints: string;
  /** These two until it is on the board. */
  compiled?: string;
  changedAtMs?: number;
}

/** Of a folder and those below it, by relative path. */
export type FolderStamps = Record<string, string>;

export interface Changes {
  changed: readonly Entry[];
  gone: readonly string[];
  /** After a look at every file. */
  stamps?: FolderStamps;
}

const ENTRIES = "SELECT name, stamp, hash, fingerprints FROM pitfall_files JOIN pitfalls USING (hash)";

export function entriesIn(board: Board, folder: string): Entry[] {
  return board.all(`${ENTRIES} WHERE folder = ?`, folder);
}

/** Those that have one of the fingerprints, and those that somebody may still be working on. */
export function entriesOfInterest(board: Board, folder: string, fingerprints: readonly string[]): Entry[] {
  return board.all(
    `${ENTRIES} WHERE folder = :folder AND name IN (
       SELECT name FROM json_each(:wanted), pitfalls CROSS JOIN pitfall_files USING (hash)
       WHERE instr(fingerprints, value) AND folder = :folder
       UNION SELECT * FROM (
         SELECT name FROM pitfall_files WHERE folder = :folder ORDER BY changed_at DESC LIMIT ${PITFALLS_IN_HAND}
       )
     )`,
    { folder, wanted: JSON.stringify(fingerprints) },
  );
}

export function contentByHash(board: Board, hash: string): Omit<Entry, "name" | "stamp"> | undefined {
  return board.get("SELECT hash, fingerprints, compiled FROM pitfalls WHERE hash = ?", hash);
}

export function compiledOf(board: Board, { compiled, hash }: Entry): Partial<Compiled> {
  return JSON.parse(compiled ?? contentByHash(board, hash)?.compiled ?? "{}") as Partial<Compiled>;
}

export function stampsOf(board: Board, folder: string): FolderStamps | undefined {
  const row = board.get<{ stamps: string }>("SELECT stamps FROM pitfall_folders WHERE folder = ?", folder);
  return row && (JSON.parse(row.stamps) as FolderStamps);
}

export function storeChanges(board: Board, folder: string, { changed, gone, stamps }: Changes): void {
  const folders = board.all<{ folder: string }>("SELECT DISTINCT folder FROM pitfall_files");
  const removed = folders.filter((row) => !existsSync(row.folder));
  board.write(() => {
    for (const entry of changed) {
      board.run("INSERT OR IGNORE INTO pitfalls VALUES (:hash, :fingerprints, :compiled)", entry);
      board.run("INSERT OR REPLACE INTO pitfall_files VALUES (:folder, :name, :stamp, :hash, :changedAtMs)", {
        ...entry,
        folder,
      });
    }
    for (const name of gone)
      board.run("DELETE FROM pitfall_files WHERE folder = ? AND name = ?", folder, name);
    if (stamps)
      board.run("INSERT OR REPLACE INTO pitfall_folders VALUES (?, ?)", folder, JSON.stringify(stamps));
    for (const row of removed) board.run("DELETE FROM pitfall_files WHERE folder = ?", row.folder);
    board.run("DELETE FROM pitfall_folders WHERE folder NOT IN (SELECT folder FROM pitfall_files)");
    board.run("DELETE FROM pitfalls WHERE hash NOT IN (SELECT hash FROM pitfall_files)");
  });
}
