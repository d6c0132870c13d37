import { mergeTree } from "./merge-tree.ts";
import type { ScratchGit } from "./scratch.ts";

/** Whether `target` has the changes of `commit`, be it by a merge, a rebase or a squash. */
export async function containsWork(git: ScratchGit, target: string, commit: string): Promise<boolean> {
  const base = await git.find(["merge-base", target, commit]);
  if (base === undefined || base === commit) return base === commit;
  if ((await mergeTree(git, target, commit)).tree === (await git.text(["rev-parse", `${target}^{tree}`])))
    return true;

  // After a rebase or a squash, the target may have changed the same lines again, so that a merge differs
  // from it. Then `git cherry` looks for the patches in its history: those of the commits, and one of all
  // together.
  const squashed = await git.text(["commit-tree", `${commit}^{tree}`, "-p", base, "-m", "squashed"]);
  for (const candidate of [commit, squashed]) {
    if (!/^\+/m.test(await git.text(["cherry", target, candidate]))) return true;
  }
  return false;
}
