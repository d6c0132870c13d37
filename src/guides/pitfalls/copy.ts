// Pitfalls from the board's compiled copy. Each look compares stamps, and compiles only what has changed.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { ifWritable } from "../../../coord/fault.ts";
import { messageOf } from "../../core/errors.ts";
import { derivedId } from "../../core/hash.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { compilerId, stampAt, stampOf } from "../compiled-files/stamps.ts";
import {
  compiledOf,
  contentByHash,
  type Entry,
  entriesIn,
  entriesOfInterest,
  type FolderStamps,
  stampsOf,
  storeChanges,
} from "./copy-tables.ts";
import { type Folder, filesOf, foldersOf, shownPath } from "./folders.ts";
import type { Compiled, Pitfall } from "./pitfall.ts";
import { idFromName, readPitfallText } from "./read-file.ts";

export interface Look {
  /** Only those whose symptom has one of these. The time then does not grow with the number of files. */
  fingerprints?: readonly string[];
  warn?(message: string): void;
  progress?: Progress;
}

type WarnedLook = Look & Required<Pick<Look, "warn">>;

export async function readPitfalls(workspace: Workspace, look: Look = {}): Promise<Pitfall[]> {
  const { fingerprints: wanted, warn = () => {} } = look;
  const pitfalls: Pitfall[] = [];
  // A folder that has gone leaves its copy behind, to be dropped by the next full look.
  for (const folder of foldersOf(workspace).filter(({ path }) => !wanted || existsSync(path))) {
    const entries = await refreshed(workspace, folder, { ...look, warn });
    for (const entry of entries.filter(
      ({ fingerprints }) => wanted?.some((one) => fingerprints.includes(one)) ?? true,
    )) {
      const [compiled, path] = [compiledOf(workspace.board, entry), shownPath(folder, entry.name)];
      if (compiled.fault) warn(`${path}:${compiled.fault.line}: ${compiled.fault.message}`);
      const place = { tier: folder.tier, file: join(folder.path, entry.name), path };
      if (compiled.sections)
        pitfalls.push({ ...(compiled as Compiled), id: compiled.id ?? idFromName(entry.name), ...place });
    }
  }
  return pitfalls;
}

async function refreshed(workspace: Workspace, folder: Folder, look: WarnedLook): Promise<Entry[]> {
  const { board } = workspace;
  const before = stampsOf(board, folder.path);
  if (look.fingerprints && before && listsTheSame(workspace, folder, before)) {
    const known = entriesOfInterest(board, folder.path, look.fingerprints);
    const { entries, changed } = await compared(
      workspace,
      folder,
      known.map(({ name }) => name).sort(),
      known,
      look,
    );
    if (changed.length > 0) ifWritable(() => storeChanges(board, folder.path, { changed, gone: [] }));
    return entries;
  }

  const [stamps, compiler]: [FolderStamps, string] = [{}, compilerId(workspace)];
  const names = filesOf(folder, look.warn, (inner) => {
    stamps[inner] = stampAt(join(folder.path, inner), compiler);
  });
  const known = entriesIn(board, folder.path);
  if (names.length === 0 && known.length === 0) return [];

  const { entries, changed, isComplete } = await compared(workspace, folder, names, known, look);
  const listed = new Set(names);
  const gone = known.map(({ name }) => name).filter((name) => !listed.has(name));
  const changes = { changed, gone, stamps: isComplete ? stamps : undefined };
  if (changed.length + gone.length > 0 || !isDeepStrictEqual(changes.stamps, before))
    ifWritable(() => storeChanges(board, folder.path, changes));
  return entries;
}

/** A folder's times change when a file in it comes, goes or is replaced, but not when one is written in place. */
function listsTheSame(workspace: Workspace, { path }: Folder, before: FolderStamps): boolean {
  const compiler = compilerId(workspace);
  return Object.entries(before).every(
    ([inner, stamp]) => stamp && stamp === stampAt(join(path, inner), compiler),
  );
}

async function compared(
  workspace: Workspace,
  folder: Folder,
  names: readonly string[],
  known: readonly Entry[],
  { warn, progress }: WarnedLook,
): Promise<{ entries: Entry[]; changed: Entry[]; isComplete: boolean }> {
  const { caller, config } = workspace;
  const [byName, compiler] = [new Map(known.map((entry) => [entry.name, entry])), compilerId(workspace)];
  const [entries, changed]: [Entry[], Entry[]] = [[], []];
  let endMs = Number.POSITIVE_INFINITY;
  let isComplete = true;
  for (const [index, name] of names.entries()) {
    try {
      const file = join(folder.path, name);
      const stats = statSync(file);
      const [stamp, before] = [stampOf(stats, compiler), byName.get(name)];
      if (stamp && before?.stamp === stamp) entries.push(before);
      // What a hook has no time for is left to the next call.
      else if (caller.isHurried && performance.now() > endMs) isComplete = false;
      else {
        progress?.(`Reading pitfalls: ${index} of ${names.length}`);
        const entry = {
          name,
          stamp,
          changedAtMs: stats.mtimeMs,
          ...(await contentOf(workspace, file, compiler)),
        };
        endMs = Math.min(endMs, performance.now() + config.settings["hooks.search_deadline"]);
        entries.push(entry);
        if (before?.hash !== entry.hash || before.stamp !== stamp) changed.push(entry);
      }
    } catch (error) {
      warn(`${shownPath(folder, name)} cannot be read: ${messageOf(error)}.`);
    }
  }
  return { entries, changed, isComplete };
}

async function contentOf(
  workspace: Workspace,
  file: string,
  compiler: string,
): Promise<Omit<Entry, "name" | "stamp">> {
  const text = readPitfallText(file);
  const hash = derivedId(32, compiler, text);
  const stored = contentByHash(workspace.board, hash);
  if (stored) return stored;
  const compiled = (await import("./compile.ts")).compile(workspace, text);
  return {
    hash,
    fingerprints: "fingerprints" in compiled ? compiled.fingerprints.join(" ") : "",
    compiled: JSON.stringify(compiled),
  };
}
