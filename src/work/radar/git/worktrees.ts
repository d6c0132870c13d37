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

/** Lists the worktrees that can be compared: those that exist on disk, are not bare, and have a commit. */
export async function listWorktrees(git: ScratchGit): Promise<ListedWorktree[]> {
  const records = (await git.text(["worktree", "list", "--porcelain", "-z"])).split("\0\0");
  return records.flatMap((record) => {
    const field = (name: string): string | undefined =>
      record
        .split("\0")
        .find((line) => line.startsWith(`${name} `))
        ?.slice(name.length + 1);
    const [listed, head] = [field("worktree"), field("HEAD")];
    if (!listed || !head || /^0+$/.test(head) || !existsSync(listed)) return [];
    const location = locate(git, realPath(listed));
    return location
      ? [{ ...location, head, branch: field("branch")?.replace("refs/heads/", "") ?? null }]
      : [];
  });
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
