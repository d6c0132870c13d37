import { type GitCall, gitFailure, type ScratchGit } from "./scratch.ts";

export interface TrialMerge {
  tree: string;
  conflicts: string[];
}

/** Merges two commits without touching a worktree, and lists the paths that conflict. */
export async function mergeTree(
  git: ScratchGit,
  ours: string,
  theirs: string,
  call?: GitCall,
): Promise<TrialMerge> {
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs];
  const result = await git.run(args, call);
  const [tree = "", ...paths] = result.stdout.split("\0").filter(Boolean);
  // Exit 1 stands for a conflict, but also for errors, which give no tree.
  if (result.status > 1 || !/^[0-9a-f]{40,}$/.test(tree)) throw gitFailure(args, result);
  // Where one side has a file and the other a folder of that name, git lists the file as `name~COMMIT`.
  const names = paths.map((path) => path.replace(`~${ours}`, "").replace(`~${theirs}`, ""));
  return { tree, conflicts: [...new Set(names)] };
}
