// Reads the project's and the personal pitfalls through their cache on the board, which has an entry for each
// file. Commands scan every file. A hook checks only a few, as long as no file has been added or removed.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../../core/errors.ts";
import { isSameStamp, stampAt, stampOf } from "../../core/files/stamps.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { refreshEntry } from "../compiled-files/refresh.ts";
import { compilerId } from "../compiled-files/stamps.ts";
import {
  type CachedPitfall,
  type CachedPitfallContent,
  type ChangedPitfall,
  compiledOf,
  contentByHash,
  entriesIn,
  type FolderStamps,
  matchingOrRecentEntries,
  saveChanges,
  savedFolderStamps,
} from "./cache-tables.ts";
import { listPitfallFiles, type PitfallFolder, pitfallFolders, shownPath } from "./folders.ts";
import type { CompiledPitfall, Pitfall } from "./pitfall.ts";
import { idFromName, readPitfallText } from "./read-file.ts";

export interface ReadPitfallsOptions {
  /** Return only pitfalls with one of these fingerprints. Most files then need not be checked at all. */
  fingerprints?: readonly string[];
  warn?(message: string): void;
  progress?: Progress;
}

type ScanOptions = ReadPitfallsOptions & Required<Pick<ReadPitfallsOptions, "warn">>;

export async function readPitfalls(
  workspace: Workspace,
  options: ReadPitfallsOptions = {},
): Promise<Pitfall[]> {
  const { fingerprints: wanted, warn = () => {} } = options;
  const pitfalls: Pitfall[] = [];
  // A lookup by fingerprint skips a missing folder. The next full scan deletes that folder's cache entries.
  for (const folder of pitfallFolders(workspace).filter(({ path }) => !wanted || existsSync(path))) {
    const entries = await refreshFolder(workspace, folder, { ...options, warn });
    for (const entry of entries.filter(
      ({ fingerprints }) => wanted?.some((one) => fingerprints.includes(one)) ?? true,
    )) {
      const [compiled, path] = [compiledOf(workspace.board, entry), shownPath(folder, entry.name)];
      if (compiled.fault) warn(`${path}:${compiled.fault.line}: ${compiled.fault.message}`);
      const location = { tier: folder.tier, file: join(folder.path, entry.name), path };
      if (compiled.sections)
        pitfalls.push({
          ...(compiled as CompiledPitfall),
          id: compiled.id ?? idFromName(entry.name),
          ...location,
        });
    }
  }
  return pitfalls;
}

async function refreshFolder(
  workspace: Workspace,
  folder: PitfallFolder,
  options: ScanOptions,
): Promise<CachedPitfall[]> {
  const { board } = workspace;
  const savedStamps = savedFolderStamps(board, folder.path);
  if (options.fingerprints && savedStamps && hasSameFiles(workspace, folder, savedStamps)) {
    const cached = matchingOrRecentEntries(board, folder.path, options.fingerprints);
    const names = cached.map(({ name }) => name).sort();
    const { entries, changed } = await refreshFiles(workspace, folder, names, cached, options);
    if (changed.length > 0) saveChanges(board, folder.path, { changed, gone: [] });
    return entries;
  }

  const stamps: FolderStamps = {};
  const compiler = compilerId(workspace);
  const names = listPitfallFiles(folder, options.warn, (subfolder) => {
    stamps[subfolder] = stampAt(join(folder.path, subfolder), compiler);
  });
  const cached = entriesIn(board, folder.path);
  if (names.length === 0 && cached.length === 0) return [];

  const { entries, changed, isComplete } = await refreshFiles(workspace, folder, names, cached, options);
  const listed = new Set(names);
  const gone = cached.map(({ name }) => name).filter((name) => !listed.has(name));
  const changes = { changed, gone, stamps: isComplete ? stamps : undefined };
  if (changed.length + gone.length > 0 || !isDeepStrictEqual(changes.stamps, savedStamps))
    saveChanges(board, folder.path, changes);
  return entries;
}

/** A folder's stamp changes when a file is added, removed or replaced, but not on an edit in place. */
function hasSameFiles(workspace: Workspace, { path }: PitfallFolder, saved: FolderStamps): boolean {
  const compiler = compilerId(workspace);
  return Object.entries(saved).every(([subfolder, stamp]) =>
    isSameStamp(stampAt(join(path, subfolder), compiler), stamp),
  );
}

/** `isComplete` is false if a hook ran out of time, and left some changed files to the next call. */
async function refreshFiles(
  workspace: Workspace,
  folder: PitfallFolder,
  names: readonly string[],
  cachedEntries: readonly CachedPitfall[],
  { warn, progress }: ScanOptions,
): Promise<{ entries: CachedPitfall[]; changed: ChangedPitfall[]; isComplete: boolean }> {
  const { board, caller, config } = workspace;
  const compiler = compilerId(workspace);
  const cachedByName = new Map(cachedEntries.map((entry) => [entry.name, entry]));
  const entries: CachedPitfall[] = [];
  const changed: ChangedPitfall[] = [];
  let deadlineMs = Number.POSITIVE_INFINITY;
  let isComplete = true;
  for (const [index, name] of names.entries()) {
    try {
      const file = join(folder.path, name);
      const stats = statSync(file);
      const cached = cachedByName.get(name);
      const refreshed = await refreshEntry<CachedPitfallContent>({
        compiler,
        cached,
        stamp: stampOf(stats, compiler),
        read() {
          if (caller.hasDeadline && performance.now() > deadlineMs) return undefined;
          progress?.(`Reading pitfalls: ${index} of ${names.length}`);
          return readPitfallText(file);
        },
        findByHash: (hash) => contentByHash(board, hash),
        compile: (text) => compileContent(workspace, text),
      });
      if (!refreshed) {
        isComplete = false;
        continue;
      }
      // The clock starts after the first file that was read, so that every call makes some progress.
      if (refreshed.entry !== cached)
        deadlineMs = Math.min(deadlineMs, performance.now() + config.settings["hooks.search_deadline"]);
      const entry = { ...refreshed.entry, name, changedAtMs: stats.mtimeMs };
      entries.push(entry);
      if (refreshed.needsSaving) changed.push(entry);
    } catch (error) {
      warn(`${shownPath(folder, name)} cannot be read: ${messageOf(error)}.`);
    }
  }
  return { entries, changed, isComplete };
}

async function compileContent(workspace: Workspace, text: string): Promise<CachedPitfallContent> {
  const compiled = (await import("./compile.ts")).compile(workspace, text);
  return {
    fingerprints: "fingerprints" in compiled ? compiled.fingerprints.join(" ") : "",
    compiled: JSON.stringify(compiled),
  };
}
