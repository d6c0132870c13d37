// Lists a worktree's uncommitted changes, untracked files included.
import { type BigIntStats, lstatSync } from "node:fs";
import { join } from "node:path";
import type { GitCall, ScratchGit } from "../../../core/git/scratch.ts";
import type { ListedWorktree } from "./worktrees.ts";

export interface UncommittedEdit {
  path: string;
  /** The two status letters of `git status --porcelain`, such as " M" or "??". */
  state: string;
  /** Undefined if the file was deleted. */
  stats: BigIntStats | undefined;
}

/** Returns the options that run git in a worktree, optionally with another index file than its own. */
export function inWorktree({ path, gitDir }: ListedWorktree, index?: string): GitCall {
  return {
    cwd: path,
    env: { GIT_DIR: gitDir, GIT_WORK_TREE: path, ...(index && { GIT_INDEX_FILE: index }) },
  };
}

export async function editsIn(
  git: ScratchGit,
  worktree: ListedWorktree,
  index?: string,
): Promise<UncommittedEdit[]> {
  const status = [
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--untracked-files=all",
    "--ignore-submodules=dirty",
  ];
  const entries = (await git.text(status, inWorktree(worktree, index))).split("\0");
  // With these flags, only a nested repository or worktree is listed as a folder. Its files are not ours.
  return entries
    .filter((entry) => entry && !entry.endsWith("/"))
    .map((entry) => ({
      state: entry.slice(0, 2),
      path: entry.slice(3),
      stats: statsOf(join(worktree.path, entry.slice(3))),
    }));
}

function statsOf(path: string): BigIntStats | undefined {
  try {
    return lstatSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}
