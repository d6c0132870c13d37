import { existsSync } from "node:fs";
import { realPath } from "../../core/files/paths.ts";
import { findRepository } from "../../core/git/repository.ts";
import type { ScratchGit } from "../../core/git/scratch.ts";

export interface Worktree {
  path: string;
  gitDir: string;
  head: string;
  branch: string | null;
}

/** Those that can be compared: not bare, not removed, and with a commit. */
export async function listWorktrees(git: ScratchGit): Promise<Worktree[]> {
  const records = (await git.text(["worktree", "list", "--porcelain", "-z"])).split("\0\0");
  return records.flatMap((record) => {
    const field = (name: string): string | undefined =>
      record
        .split("\0")
        .find((line) => line.startsWith(`${name} `))
        ?.slice(name.length + 1);
    const [listed, head] = [field("worktree"), field("HEAD")];
    if (!listed || !head || /^0+$/.test(head) || !existsSync(listed)) return [];
    const place = locate(git, realPath(listed));
    return place ? [{ ...place, head, branch: field("branch")?.replace("refs/heads/", "") ?? null }] : [];
  });
}

/** In a submodule, or with a separate git directory, git lists that directory in the main worktree's place. */
function locate({ repository }: ScratchGit, listed: string): Pick<Worktree, "path" | "gitDir"> | undefined {
  const isOwn = listed === repository.worktree || listed === repository.gitDir;
  const found = isOwn ? repository : findRepository(listed, {});
  const isWorktree = found?.commonDir === repository.commonDir && found.worktree !== found.gitDir;
  return isWorktree ? { path: found.worktree, gitDir: found.gitDir } : undefined;
}
