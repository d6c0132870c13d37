// Names a worktree by git's own folder for it, which stays when the worktree is moved or repaired.

import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { readIfPresent } from "../files/files.ts";
import { realPath } from "../files/paths.ts";
import type { Repository } from "./repository.ts";

const MAIN = "main";

/** The path is relative to the board, which moves along with a whole repository. */
export function worktreeId(boardFolder: string, { gitDir }: Repository): string {
  return `${birthOf(gitDir)} ${relative(boardFolder, gitDir)}`;
}

/** Git gives a new worktree the folder of a removed one with the same name. It writes `commondir` only then. */
export function birthOf(gitDir: string): string {
  const link = statSync(join(gitDir, "commondir"), { throwIfNoEntry: false });
  return link ? String(Math.floor(link.mtimeMs)) : MAIN;
}

export function locateWorktree(
  boardFolder: string,
  id: string,
  lastPath: string,
): { path: string; exists: boolean } | undefined {
  const space = id.indexOf(" ");
  const [birth, gitDir] = [id.slice(0, space), resolve(boardFolder, id.slice(space + 1))];
  if (!existsSync(gitDir) || birthOf(gitDir) !== birth) return undefined;
  const dotGit =
    birth === MAIN ? gitDir : resolve(gitDir, readIfPresent(join(gitDir, "gitdir"))?.trim() ?? "");
  // A main worktree whose git folder lies elsewhere, as a submodule's does, is not named in that folder.
  const path = basename(dotGit) === ".git" && existsSync(dotGit) ? realPath(dirname(dotGit)) : lastPath;
  return { path, exists: existsSync(path) };
}
