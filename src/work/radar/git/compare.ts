// Finds conflicts by trial merges between snapshots. Git's answers are cached for the length of a scan,
// because many pairs of worktrees share a merge base.

import { copyFileSync, lstatSync, mkdirSync, mkdtempSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { containsWork } from "../../../core/git/contains.ts";
import { mergeTree } from "../../../core/git/merge-tree.ts";
import type { GitCall, ScratchGit } from "../../../core/git/scratch.ts";
import type { BaseBranch } from "./bases.ts";
import { type Changes, type CommitRange, changesIn } from "./changes.ts";
import type { CommitGraph } from "./commit-graph.ts";
import { inWorktree } from "./edits.ts";
import type { WorktreeSnapshot } from "./snapshot.ts";
import type { ListedWorktree } from "./worktrees.ts";

export type MergeInput = Pick<WorktreeSnapshot, "commit" | "parents">;

export type PathSet = Pick<ReadonlySet<string>, "has" | "size">;

export const commitOf = ({ commit }: { commit: string }): MergeInput => ({ commit, parents: [commit] });

const changesKey = ({ from, to }: CommitRange): string => `changes ${from} ${to}`;

export class Comparer {
  readonly #git: ScratchGit;
  readonly #graph: CommitGraph;
  readonly #answers = new Map<string, Promise<unknown>>();

  constructor(git: ScratchGit, graph: CommitGraph) {
    this.#git = git;
    this.#graph = graph;
  }

  /**
   * Reads at once what both sides of each pair have changed, which the other methods would read one by one.
   */
  async prepare(pairs: readonly (readonly [MergeInput, MergeInput])[]): Promise<void> {
    const wanted = pairs.flatMap((sides) => {
      const from = this.#graph.mergeBase(sides[0].parents, sides[1].parents);
      return from ? sides.map(({ commit: to }) => ({ from, to })) : [];
    });
    const ranges = new Map(wanted.map((range) => [changesKey(range), range]));
    const answers = await changesIn(this.#git, [...ranges.values()]);
    for (const [index, key] of [...ranges.keys()].entries())
      this.#answers.set(key, Promise.resolve(answers[index]));
  }

  /** Returns the paths that would conflict in a merge. The merge is skipped if the changes cannot clash. */
  async conflicts(ours: WorktreeSnapshot, theirs: MergeInput): Promise<string[]> {
    const base =
      ours.commit === theirs.commit ? undefined : this.#graph.mergeBase(ours.parents, theirs.parents);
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
    const base = this.#graph.mergeBase(side.parents, other.parents);
    return base ? this.#changes(base, side) : new Map();
  }

  /** Returns the paths that were changed in this worktree, and whose change its base branch does not have. */
  ownWork(side: WorktreeSnapshot, base: BaseBranch): Promise<PathSet> {
    return this.#once(`own ${side.worktree.path}`, async () => {
      if (await this.isMerged(side.worktree.head, base)) return new Set(side.uncommitted);
      const unmerged = await this.changedSince(side, commitOf(base));
      if (base.start === undefined) return unmerged;
      // `base` may be a wrong guess, so changes from before the branch point are left out as well.
      const sinceStart = await this.#changes(base.start, side);
      return new Set([...sinceStart.keys()].filter((path) => unmerged.has(path)));
    });
  }

  /**
   * Whether the base branch has all that the commit `head` changes, be it by a merge, a rebase or a squash.
   */
  isMerged(head: string, base: BaseBranch): Promise<boolean> {
    return this.#once(`merged ${head} ${base.commit}`, async () => {
      const fork = this.#graph.mergeBase([head], [base.commit]);
      if (fork === undefined) return false;
      const ours = await this.#changes(fork, { commit: head });
      if (ours.size === 0) return true;
      // Looking for a copy takes git several calls. There can be one only if the base changed the same paths.
      const theirs = await this.#changes(fork, base);
      return [...ours.keys()].some((path) => theirs.has(path)) && containsWork(this.#git, base.commit, head);
    });
  }

  #changes(from: string, { commit: to }: { commit: string }): Promise<Changes> {
    return this.#once(changesKey({ from, to }), async () => {
      const [changes = new Map()] = from === to ? [] : await changesIn(this.#git, [{ from, to }]);
      return changes;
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
