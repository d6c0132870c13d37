import type { ScratchGit } from "../../../core/git/scratch.ts";

/** Changed paths, each with git's status letter, such as "A" for added or "D" for deleted. */
export type Changes = Map<string, string>;

export interface CommitRange {
  from: string;
  to: string;
}

/** Git prints each range's last commit, and then a letter and a path for each change. */
const RANGE = /[0-9a-f]{40,}\0((?:[A-Z]\0[^\0]+\0)*)/g;
const CHANGE = /([A-Z])\0([^\0]+)\0/g;

/** Returns the changes of each range, in order. One call of git serves all, as starting it costs the most. */
export async function changesIn(git: ScratchGit, ranges: readonly CommitRange[]): Promise<Changes[]> {
  if (ranges.length === 0) return [];
  const input = ranges.map(({ from, to }) => `${to} ${from}\n`).join("");
  const flags = ["--stdin", "--always", "-r", "-z", "--no-renames", "--name-status"];
  const listing = await git.text(["diff-tree", ...flags], { input });
  return [...listing.matchAll(RANGE)].map(
    ([, changes = ""]) =>
      new Map([...changes.matchAll(CHANGE)].map(([, letter = "", path = ""]) => [path, letter])),
  );
}
