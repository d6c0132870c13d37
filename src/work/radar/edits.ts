// What a worktree has that its HEAD has not.
import { type BigIntStats, lstatSync } from "node:fs";
import { join } from "node:path";
import type { GitCall, ScratchGit } from "../../core/git/scratch.ts";
import type { Worktree } from "./worktrees.ts";

export interface Edit {
  path: string;
  /** Git's two letters: the index against HEAD, and the file against the index. */
  state: string;
  /** Undefined for a file that is gone. */
  stats: BigIntStats | undefined;
}

export function inWorktree({ path, gitDir }: Worktree, index?: string): GitCall {
  return {
    cwd: path,
    env: { GIT_DIR: gitDir, GIT_WORK_TREE: path, ...(index && { GIT_INDEX_FILE: index }) },
  };
}

export async function editsIn(git: ScratchGit, worktree: Worktree, index?: string): Promise<Edit[]> {
  const status = [
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--untracked-files=all",
    "--ignore-submodules=dirty",
  ];
  const entries = (await git.text(status, inWorktree(worktree, index))).split("\0");
  // Only a repository inside this one, such as another worktree, is listed as a folder.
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
