// Finds conflicts by trial merges between snapshots. Git's answers are cached for the length of a scan,
// because many pairs of worktrees share a merge base.

import { copyFileSync, lstatSync, mkdirSync, mkdtempSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { containsWork } from "../../../core/git/contains.ts";
import { mergeTree } from "../../../core/git/merge-tree.ts";
import type { GitCall, ScratchGit } from "../../../core/git/scratch.ts";
import type { BaseBranch } from "./bases.ts";
import { inWorktree } from "./edits.ts";
import type { WorktreeSnapshot } from "./snapshot.ts";
import type { ListedWorktree } from "./worktrees.ts";

export type MergeInput = Pick<WorktreeSnapshot, "commit" | "parents">;

export type PathSet = Pick<ReadonlySet<string>, "has" | "size">;

/** Changed paths, each with git's status letter, such as "A" for added or "D" for deleted. */
type Changes = Map<string, string>;

export const commitOf = ({ commit }: BaseBranch): MergeInput => ({ commit, parents: [commit] });

export class Comparer {
  readonly #git: ScratchGit;
  readonly #answers = new Map<string, Promise<unknown>>();

  constructor(git: ScratchGit) {
    this.#git = git;
  }

  /** Returns the paths that would conflict in a merge. The merge is skipped if the changes cannot clash. */
  async conflicts(ours: WorktreeSnapshot, theirs: MergeInput): Promise<string[]> {
    const base = ours.commit === theirs.commit ? undefined : await this.#base(ours, theirs);
    if (!base) return [];
    const [left, right] = [await this.#changes(base, ours), await this.#changes(base, theirs)];
    if (!mayClash(left, right) && !mayClash(right, left)) return [];
    return this.#once(`merge ${ours.commit} ${theirs.commit}`, async () => {
      return (await mergeTree(this.#git, ours.commit, theirs.commit, await this.#attributes(ours.worktree)))
        .conflicts;
    });
  }

  /** Returns the paths that `side` has changed since its merge base with `other`. */
  async changedSince(side: MergeInput, other: MergeInput): Promise<PathSet> {
    const base = await this.#base(side, other);
    return base ? this.#changes(base, side) : new Map();
  }

  /** Returns the paths that were changed in this worktree, and whose change its base branch does not have. */
  ownWork(side: WorktreeSnapshot, base: BaseBranch): Promise<PathSet> {
    return this.#once(`own ${side.worktree.path}`, async () => {
      if (await containsWork(this.#git, base.commit, side.worktree.head)) return new Set(side.uncommitted);
      const unmerged = await this.changedSince(side, commitOf(base));
      if (base.start === undefined) return unmerged;
      // `base` may be a wrong guess, so changes from before the branch point are left out as well.
      const sinceStart = await this.#changes(base.start, side);
      return new Set([...sinceStart.keys()].filter((path) => unmerged.has(path)));
    });
  }

  /**
   * Returns the merge base. A snapshot with one parent has the same merge bases as that parent, so the parent
   * is used, which other pairs can share in the cache.
   */
  #base(first: MergeInput, second: MergeInput): Promise<string | undefined> {
    const tips = [first, second]
      .map(({ commit, parents }) => (parents.length === 1 && parents[0]) || commit)
      .sort();
    return this.#once(`base ${tips}`, async () =>
      tips[0] === tips[1] ? tips[0] : this.#git.find(["merge-base", ...tips]),
    );
  }

  #changes(base: string, { commit }: MergeInput): Promise<Changes> {
    return this.#once(`changes ${base} ${commit}`, async () => {
      if (base === commit) return new Map();
      const listing = await this.#git.text([
        "diff-tree",
        "-r",
        "-z",
        "--no-renames",
        "--name-status",
        base,
        commit,
      ]);
      return new Map(
        [...listing.matchAll(/(\w)\0([^\0]+)\0/g)].map(([, letter = "", path = ""]) => [path, letter]),
      );
    });
  }

  /**
   * Returns a folder to run a merge in, with copies of the worktree's .gitattributes files. A merge reads
   * those from its working folder and may also write there, so it must not run in the real worktree.
   */
  #attributes(worktree: ListedWorktree): Promise<GitCall> {
    return this.#once(`attributes ${worktree.path}`, async () => {
      const folder = mkdtempSync(join(this.#git.folder, "attributes-"));
      const query = [
        "ls-files",
        "-z",
        "--cached",
        "--others",
        "--exclude-standard",
        "--",
        ":(glob)**/.gitattributes",
      ];
      for (const path of (await this.#git.text(query, inWorktree(worktree))).split("\0")) {
        if (!lstatSync(join(worktree.path, path), { throwIfNoEntry: false })?.isFile()) continue;
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        copyFileSync(join(worktree.path, path), join(folder, path));
      }
      return inWorktree({ ...worktree, path: folder });
    });
  }

  #once<T>(question: string, answer: () => Promise<T>): Promise<T> {
    if (!this.#answers.has(question)) this.#answers.set(question, answer());
    return this.#answers.get(question) as Promise<T>;
  }
}

/**
 * A cheap test for whether a merge could conflict: both sides changed one path, one has a file where the
 * other has a folder, or we added a file to a folder that they may have renamed.
 */
function mayClash(ours: Changes, theirs: Changes): boolean {
  const emptied = new Set([...theirs].flatMap(([path, letter]) => (letter === "D" ? foldersOf(path) : [])));
  return [...ours].some(
    ([path, letter]) =>
      theirs.has(path) ||
      foldersOf(path).some((folder) => theirs.has(folder) || (letter === "A" && emptied.has(folder))),
  );
}

function foldersOf(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." ? [] : [folder, ...foldersOf(folder)];
}
