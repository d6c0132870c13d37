import { existsSync } from "node:fs";
import { findRepository } from "../base/git/repository.ts";
import type { ScratchGit } from "../base/git/scratch.ts";
import { realPath } from "../base/paths.ts";

export interface Worktree {
  path: string;
  gitDir: string;
  head: string;
  branch: string | null;
}

export interface DefaultBranch {
  name: string;
  commit: string;
}

const USUAL_DEFAULTS = ["main", "master", "trunk", "develop"];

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

/** What origin calls its default, else the user's, else a usual name. Origin's copy where the local one is behind. */
export async function defaultBranch(git: ScratchGit): Promise<DefaultBranch | undefined> {
  const remote = await git.find(["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"]);
  const preferred = await git.find(["config", "init.defaultBranch"]);
  const names = [remote?.replace("refs/remotes/origin/", ""), preferred, ...USUAL_DEFAULTS].filter(
    (name) => name !== undefined,
  );
  const refsOf = (name: string): string[] => [`refs/heads/${name}`, `refs/remotes/origin/${name}`];
  const listing = await git.text([
    "for-each-ref",
    "--format=%(refname) %(objectname)",
    ...names.flatMap(refsOf),
  ]);
  const commits = new Map(listing.split("\n").map((line) => line.split(" ") as [string, string]));

  for (const name of names) {
    const [local, fetched] = refsOf(name).map((ref) => commits.get(ref));
    const isBehind =
      fetched && fetched !== local && (!local || (await git.find(["merge-base", local, fetched])) === local);
    if (isBehind) return { name: `origin/${name}`, commit: fetched };
    if (local) return { name, commit: local };
  }
  return undefined;
}
