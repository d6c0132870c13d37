// Caches each lock file's package versions on the board, so that only the first call after a change parses
// the file. Parsing a large one takes tens or hundreds of milliseconds, too long to repeat in every hook.
import { existsSync } from "node:fs";
import type { Board } from "../../../../coord/board.ts";
import { defineFact } from "../../../../coord/facts.ts";
import { ifWritable } from "../../../../coord/sqlite/fault.ts";
import { stampAt } from "../../../core/files/stamps.ts";
import { readProjectFile } from "../../../core/workspace/project-files.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { type CacheEntry, refreshEntry } from "../../compiled-files/refresh.ts";
import { compilerId } from "../../compiled-files/stamps.ts";
import { LOCK_FILE_BYTES_MAX } from "../limits.ts";
import { type LockFormat, parseLockFile } from "./lock-formats.ts";

interface LockedVersions {
  versions: [name: string, version: string][];
}

/** Each lock file has a row in the board's `facts` table, named with this prefix and the file's path. */
const FACT_PREFIX = "lock_file:";

const factOf = (path: string) => defineFact<CacheEntry<LockedVersions>>(FACT_PREFIX + path);

/** Versions by normalised package name. The map is empty if the file is missing, damaged or too large. */
export async function readLockFile(
  workspace: Workspace,
  path: string,
  format: LockFormat,
): Promise<ReadonlyMap<string, string>> {
  if (!existsSync(path)) return new Map();
  const { board } = workspace;
  // The file's name is part of the id, because the same text would parse differently in another format.
  const compiler = `${compilerId(workspace)}:${format.file}`;
  const refreshed = await refreshEntry<LockedVersions>({
    compiler,
    stamp: stampAt(path, compiler),
    cached: factOf(path).read(board),
    read: () => readOrEmpty(path),
    findByHash: (hash) =>
      cachedPaths(board)
        .map((other) => factOf(other).read(board))
        .find((entry) => entry?.hash === hash),
    compile: async (text) => ({ versions: [...(await parseLockFile(format, text))] }),
  });
  if (refreshed?.needsSaving) ifWritable(() => saveVersions(board, path, refreshed.entry));
  return new Map(refreshed?.entry.versions);
}

/** The text of a project file, or "" if it is missing, unreadable, too large or a link. */
export function readOrEmpty(path: string): string {
  try {
    return readProjectFile(path, LOCK_FILE_BYTES_MAX) ?? "";
  } catch {
    return "";
  }
}

function cachedPaths(board: Board): string[] {
  return board
    .all<{ name: string }>("SELECT name FROM facts WHERE name GLOB ?", `${FACT_PREFIX}*`)
    .map(({ name }) => name.slice(FACT_PREFIX.length));
}

/** Also deletes the entries of lock files that are gone, usually along with their worktree. */
function saveVersions(board: Board, path: string, entry: CacheEntry<LockedVersions>): void {
  const gone = cachedPaths(board).filter((other) => !existsSync(other));
  board.write(() => {
    factOf(path).write(board, entry);
    for (const other of gone) board.run("DELETE FROM facts WHERE name = ?", FACT_PREFIX + other);
  });
}
