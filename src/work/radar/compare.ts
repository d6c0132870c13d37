// Trial merges between snapshots. Answers are remembered, since many pairs share a base.

import { copyFileSync, lstatSync, mkdirSync, mkdtempSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { containsWork } from "../../core/git/contains.ts";
import { mergeTree } from "../../core/git/merge-tree.ts";
import type { GitCall, ScratchGit } from "../../core/git/scratch.ts";
import type { BaseBranch } from "./bases.ts";
import { inWorktree } from "./edits.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Worktree } from "./worktrees.ts";

export type Commit = Pick<Snapshot, "commit" | "parents">;

export type Paths = Pick<ReadonlySet<string>, "has" | "size">;

/** Paths with git's letter for what happened to each. */
type Changes = Map<string, string>;

export const commitOf = ({ commit }: BaseBranch): Commit => ({ commit, parents: [commit] });

export class Comparer {
  readonly #git: ScratchGit;
  readonly #answers = new Map<string, Promise<unknown>>();

  constructor(git: ScratchGit) {
    this.#git = git;
  }

  async conflicts(ours: Snapshot, theirs: Commit): Promise<string[]> {
    const base = ours.commit === theirs.commit ? undefined : await this.#base(ours, theirs);
    if (!base) return [];
    const [left, right] = [await this.#changes(base, ours), await this.#changes(base, theirs)];
    if (!mayClash(left, right) && !mayClash(right, left)) return [];
    return this.#once(`merge ${ours.commit} ${theirs.commit}`, async () => {
      return (await mergeTree(this.#git, ours.commit, theirs.commit, await this.#attributes(ours.worktree)))
        .conflicts;
    });
  }

  /** The paths that `side` has changed since it parted from `other`. */
  async changedSince(side: Commit, other: Commit): Promise<Paths> {
    const base = await this.#base(side, other);
    return base ? this.#changes(base, side) : new Map();
  }

  /** The paths that were changed in this worktree, and whose change its base does not have. */
  ownWork(side: Snapshot, base: BaseBranch): Promise<Paths> {
    return this.#once(`own ${side.worktree.path}`, async () => {
      if (await containsWork(this.#git, base.commit, side.worktree.head)) return new Set(side.uncommitted);
      const unmerged = await this.changedSince(side, commitOf(base));
      if (base.start === undefined) return unmerged;
      // If its true base was not found, what it was cut from is still not its own work.
      const sinceStart = await this.#changes(base.start, side);
      return new Set([...sinceStart.keys()].filter((path) => unmerged.has(path)));
    });
  }

  /** A snapshot with one parent has that parent's bases, which other pairs have asked for too. */
  #base(first: Commit, second: Commit): Promise<string | undefined> {
    const tips = [first, second]
      .map(({ commit, parents }) => (parents.length === 1 && parents[0]) || commit)
      .sort();
    return this.#once(`base ${tips}`, async () =>
      tips[0] === tips[1] ? tips[0] : this.#git.find(["merge-base", ...tips]),
    );
  }

  #changes(base: string, { commit }: Commit): Promise<Changes> {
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

  /** A merge reads .gitattributes from the folder that it runs in, and may write there. So it gets a copy. */
  #attributes(worktree: Worktree): Promise<GitCall> {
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

/** The same path, a file where the other has a folder, or a new file in a folder that the other may have moved. */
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
