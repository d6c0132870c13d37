// A worktree's id is its git directory and when that was created. Unlike its path, these stay the same when
// the worktree is moved or repaired.

import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { readIfPresent } from "../files/files.ts";
import { realPath } from "../files/paths.ts";
import type { Repository } from "./repository.ts";

const MAIN = "main";

/**
 * The git directory is given relative to the board, so that the id survives a move of the whole repository.
 */
export function worktreeId(boardFolder: string, { gitDir }: Repository): string {
  return `${creationStamp(gitDir)} ${relative(boardFolder, gitDir)}`;
}

/**
 * When a worktree was created, as text. git gives a new worktree the directory of a removed one with the same
 * name, so the directory alone does not identify it. git writes `commondir` once, on creation.
 */
export function creationStamp(gitDir: string): string {
  const link = statSync(join(gitDir, "commondir"), { throwIfNoEntry: false });
  return link ? String(Math.floor(link.mtimeMs)) : MAIN;
}

/** Where the worktree with this id is now. Undefined once git has removed it. */
export function locateWorktree(
  boardFolder: string,
  id: string,
  lastPath: string,
): { path: string; exists: boolean } | undefined {
  const space = id.indexOf(" ");
  const [created, gitDir] = [id.slice(0, space), resolve(boardFolder, id.slice(space + 1))];
  if (!existsSync(gitDir) || creationStamp(gitDir) !== created) return undefined;
  const dotGit =
    created === MAIN ? gitDir : resolve(gitDir, readIfPresent(join(gitDir, "gitdir"))?.trim() ?? "");
  // The git directory of a submodule does not say where its worktree is, so the last known path has to do.
  const path = basename(dotGit) === ".git" && existsSync(dotGit) ? realPath(dirname(dotGit)) : lastPath;
  return { path, exists: existsSync(path) };
}
