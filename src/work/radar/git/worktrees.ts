import { existsSync } from "node:fs";
import { realPath } from "../../../core/files/paths.ts";
import { findRepository } from "../../../core/git/repository.ts";
import type { ScratchGit } from "../../../core/git/scratch.ts";

export interface ListedWorktree {
  path: string;
  gitDir: string;
  head: string;
  branch: string | null;
}

/**
 * A worktree that git knows. It has no `head` before its first commit, and no `gitDir` if its folder is gone.
 */
export type RegisteredWorktree = Pick<ListedWorktree, "path" | "branch"> & Partial<ListedWorktree>;

/** A record of `git worktree list --porcelain`. A path may hold line ends, and `-z` would need git 2.36. */
const RECORD = /^worktree (.+?)\n(?:bare$|HEAD (\w+)$(?:\nbranch refs\/heads\/([^\n]+))?)/gms;

/** Lists all worktrees, without the entry that git has for a bare repository itself. */
export async function registeredWorktrees(git: ScratchGit): Promise<RegisteredWorktree[]> {
  const listing = await git.text(["worktree", "list", "--porcelain"]);
  return [...listing.matchAll(RECORD)].flatMap(([, path = "", head, branch = null]) => {
    if (!head) return [];
    const location = existsSync(path) ? locate(git, realPath(path)) : undefined;
    return { path, ...location, head: /^0+$/.test(head) ? undefined : head, branch };
  });
}

/** Keeps the worktrees that can be compared: those that exist on disk, and have a commit. */
export function readableAmong(worktrees: readonly RegisteredWorktree[]): ListedWorktree[] {
  return worktrees.flatMap(({ gitDir, head, ...rest }) => (gitDir && head ? { ...rest, gitDir, head } : []));
}

export async function listWorktrees(git: ScratchGit): Promise<ListedWorktree[]> {
  return readableAmong(await registeredWorktrees(git));
}

/**
 * Resolves a path from `git worktree list`. In a submodule, or with `--separate-git-dir`, git lists the git
 * directory in place of the main worktree.
 */
function locate(
  { repository }: ScratchGit,
  listed: string,
): Pick<ListedWorktree, "path" | "gitDir"> | undefined {
  const isOwn = listed === repository.worktree || listed === repository.gitDir;
  const found = isOwn ? repository : findRepository(listed, {});
  const isWorktree = found?.commonDir === repository.commonDir && found.worktree !== found.gitDir;
  return isWorktree ? { path: found.worktree, gitDir: found.gitDir } : undefined;
}
