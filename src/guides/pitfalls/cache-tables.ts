// The SQL behind the pitfall cache. `pitfall_files` has a row for each file in each folder, `pitfalls` one
// for each distinct text, and `pitfall_folders` has each folder's stamps as of its last full scan.
import type { Board } from "../../../coord/board.ts";
import type { CacheEntry } from "../compiled-files/refresh.ts";
import { type CacheTables, saveEntries } from "../compiled-files/save.ts";
import { RECENT_PITFALLS_CHECKED } from "./limits.ts";
import type { CompiledPitfall } from "./pitfall.ts";

export interface CachedPitfallContent {
  /** The symptom's fingerprints, separated by spaces. */
  fingerprints: string;
  /** The compiled pitfall as JSON. Listings leave it out, and `compiledOf` fetches it when it is needed. */
  compiled?: string;
}

export interface CachedPitfall extends CacheEntry<CachedPitfallContent> {
  /** The file's path, relative to its folder. */
  name: string;
}

/** A cache entry that has yet to be saved, with its file's modification time. */
export interface ChangedPitfall extends CachedPitfall {
  changedAtMs: number;
}

/** The stamps of a folder and its subfolders, by relative path. */
export type FolderStamps = Record<string, string>;

export interface PitfallCacheChanges {
  changed: readonly ChangedPitfall[];
  /** The names of files that no longer exist. */
  gone: readonly string[];
  /** Given only after a scan that reached every file. */
  stamps?: FolderStamps;
}

const TABLES: CacheTables = {
  sources: { name: "pitfall_files", values: ":folder, :name, :stamp, :hash, :changedAtMs" },
  contents: { name: "pitfalls", values: ":hash, :fingerprints, :compiled" },
};

const ENTRIES = "SELECT name, stamp, hash, fingerprints FROM pitfall_files JOIN pitfalls USING (hash)";

export function entriesIn(board: Board, folder: string): CachedPitfall[] {
  return board.all(`${ENTRIES} WHERE folder = ?`, folder);
}

/** The entries with one of these fingerprints, plus the newest files, which somebody may still be editing. */
export function matchingOrRecentEntries(
  board: Board,
  folder: string,
  fingerprints: readonly string[],
): CachedPitfall[] {
  return board.all(
    `${ENTRIES} WHERE folder = :folder AND name IN (
       SELECT name FROM json_each(:wanted), pitfalls CROSS JOIN pitfall_files USING (hash)
       WHERE instr(fingerprints, value) AND folder = :folder
       UNION SELECT * FROM (
         SELECT name FROM pitfall_files WHERE folder = :folder
         ORDER BY changed_at DESC LIMIT ${RECENT_PITFALLS_CHECKED}
       )
     )`,
    { folder, wanted: JSON.stringify(fingerprints) },
  );
}

export function contentByHash(board: Board, hash: string): CachedPitfallContent | undefined {
  return board.get("SELECT fingerprints, compiled FROM pitfalls WHERE hash = ?", hash);
}

export function compiledOf(board: Board, { compiled, hash }: CachedPitfall): Partial<CompiledPitfall> {
  return JSON.parse(compiled ?? contentByHash(board, hash)?.compiled ?? "{}") as Partial<CompiledPitfall>;
}

export function savedFolderStamps(board: Board, folder: string): FolderStamps | undefined {
  const row = board.get<{ stamps: string }>("SELECT stamps FROM pitfall_folders WHERE folder = ?", folder);
  return row && (JSON.parse(row.stamps) as FolderStamps);
}

export function saveChanges(
  board: Board,
  folder: string,
  { changed, gone, stamps }: PitfallCacheChanges,
): void {
  saveEntries(board, TABLES, folder, changed, () => {
    for (const name of gone)
      board.run("DELETE FROM pitfall_files WHERE folder = ? AND name = ?", folder, name);
    if (stamps)
      board.run("INSERT OR REPLACE INTO pitfall_folders VALUES (?, ?)", folder, JSON.stringify(stamps));
    board.run("DELETE FROM pitfall_folders WHERE folder NOT IN (SELECT folder FROM pitfall_files)");
  });
}
