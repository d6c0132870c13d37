// Walks a folder and reads the sources in it, in order of name. Of a git repository that holds mostly code,
// only the documentation is read.
import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathWithin, realPath } from "../../../core/files/paths.ts";
import { findRepository } from "../../../core/git/repository.ts";
import { readSourceFile } from "./file.ts";
import { formatOfName } from "./formats/format.ts";
import { FOLDER } from "./limits.ts";
import type { ReadSourceOptions } from "./options.ts";
import { filesOfRepository, holdsNotes, isDocumentation, isSkippedName } from "./repository.ts";
import type { LibrarySourceType, SourceOutcome } from "./source.ts";
import { NotASource, UnreadableSource, unreadableOutcome } from "./unreadable.ts";

const NAME_INNER_FOLDERS = "Name the folders inside it that hold sources.";

interface Walk {
  options: ReadSourceOptions;
  /** The real paths visited so far, so that symbolic links cause neither loops nor duplicates. */
  seen: Set<string>;
  /**
   * The root of the innermost git repository. A clone may contain any symbolic link, so links that lead out
   * of it are not followed.
   */
  repository?: string;
}

export function readFolder(folder: string, options: ReadSourceOptions): AsyncGenerator<SourceOutcome> {
  return walkFolder(folder, 0, { options, seen: new Set([folder]) });
}

async function* walkFolder(folder: string, depth: number, outer: Walk): AsyncGenerator<SourceOutcome> {
  if (depth > FOLDER.depth)
    throw new UnreadableSource(`it is more than ${FOLDER.depth} folders deep`, "Name it directly.");
  const isRepository = isRepositoryRoot(folder);
  const walk = isRepository ? { ...outer, repository: folder } : outer;
  if (isRepository) {
    const paths = await filesOfRepository(folder, walk.options.env);
    if (!holdsNotes(paths))
      return yield* readInRepository(folder, paths.filter(isDocumentation), walk.options);
  }

  const names = readdirSync(folder).filter((name) => !isSkippedName(name));
  if (names.length > FOLDER.entries)
    throw new UnreadableSource(`it has more than ${FOLDER.entries} entries`, NAME_INNER_FOLDERS);
  for (const name of names.sort()) {
    const path = join(folder, name);
    try {
      yield* walkEntry(path, depth, walk);
    } catch (error) {
      // A broken link is reported only if its name has the extension of a source.
      if (existsSync(path) || formatOfName(name)) yield unreadableOutcome(path, error);
    }
  }
}

async function* walkEntry(path: string, depth: number, walk: Walk): AsyncGenerator<SourceOutcome> {
  const real = realPath(path);
  if (walk.seen.has(real) || (walk.repository && !staysIn(walk.repository, real))) return;
  walk.seen.add(real);
  if (!statSync(real).isDirectory()) yield* readFound(path, walk.options);
  else if (!walk.options.skipsFolder(real)) yield* walkFolder(real, depth + 1, walk);
}

/** `paths` are relative to the repository's root. */
export async function* readInRepository(
  root: string,
  paths: readonly string[],
  options: ReadSourceOptions,
): AsyncGenerator<SourceOutcome> {
  for (const path of paths) {
    const real = realPath(join(root, path));
    // Git still lists a tracked file that has been deleted, so each path is checked.
    if (!staysIn(root, real) || !existsSync(real) || isInSkippedFolder(root, real, options)) continue;
    yield* readFound(join(root, path), options, "repository");
  }
}

/**
 * Reads a file that the walk came across. The user did not name it, so it is silently skipped if it is not a
 * source.
 */
async function* readFound(
  path: string,
  options: ReadSourceOptions,
  type?: LibrarySourceType,
): AsyncGenerator<SourceOutcome> {
  try {
    for (const source of await readSourceFile(path, options))
      yield { kind: "read", source: { ...source, type: type ?? source.type } };
  } catch (error) {
    if (!(error instanceof NotASource)) yield unreadableOutcome(realPath(path), error);
  }
}

function isRepositoryRoot(folder: string): boolean {
  return existsSync(join(folder, ".git")) && findRepository(folder, {})?.worktree === folder;
}

function staysIn(root: string, real: string): boolean {
  const inner = pathWithin(root, real);
  return inner !== undefined && !inner.split("/").includes(".git");
}

function isInSkippedFolder(root: string, real: string, options: ReadSourceOptions): boolean {
  const folder = dirname(real);
  if (real === root || folder === root) return false;
  return options.skipsFolder(folder) || isInSkippedFolder(root, folder, options);
}
