// Finds each worktree's base: the branch that it was created from and will be merged into. Git does not
// record this, so it comes from the setting `conflicts.base`, or else from the reflog and the usual branch
// names.

import type { ScratchGit } from "../../../core/git/scratch.ts";
import { BranchPointFinder } from "./branch-point.ts";
import type { ListedWorktree } from "./worktrees.ts";

export interface BaseBranch {
  /** The branch's name, prefixed with `origin/` if origin's copy is ahead of the local one. */
  name: string;
  commit: string;
  /** The commit at which the worktree's own work began, if the reflog shows it. */
  start?: string;
}

const LONG_LIVED = ["main", "master", "trunk", "develop", "development", "dev"];
const [LOCAL, FETCHED] = ["refs/heads/", "refs/remotes/origin/"];

/**
 * Lists the local branches and origin's, one per line: the ref, its commit, and its target if it is symbolic.
 */
export function branchListing(git: ScratchGit): Promise<string> {
  return git.text(["for-each-ref", "--format=%(refname) %(objectname) %(symref)", LOCAL, FETCHED]);
}

/** Whether a worktree has its base branch itself checked out, so that there is nothing to merge it into. */
export function isOnBase({ branch }: ListedWorktree, { name }: BaseBranch): boolean {
  return branch !== null && [branch, `origin/${branch}`].includes(name);
}

export class BaseFinder {
  readonly #git: ScratchGit;
  readonly #commits: Map<string, string>;
  /**
   * The long-lived branches in order of preference: origin's default, `init.defaultBranch`, the usual names.
   */
  readonly #longLived: string[];
  readonly #branchPoints: BranchPointFinder;
  readonly #branches = new Map<string, Promise<BaseBranch | undefined>>();

  static async of(git: ScratchGit, worktrees: readonly ListedWorktree[]): Promise<BaseFinder> {
    const refs = (await branchListing(git)).split("\n").map((line) => line.split(" "));
    const ofOrigin = refs.find(([ref]) => ref === `${FETCHED}HEAD`)?.[2]?.slice(FETCHED.length);
    const defaults = [ofOrigin, await git.find(["config", "init.defaultBranch"]), ...LONG_LIVED];
    const main = worktrees.find(({ gitDir }) => gitDir === git.repository.commonDir);
    const commits = new Map(refs.map(([ref = "", commit = ""]) => [ref, commit]));
    return new BaseFinder(
      git,
      commits,
      defaults.flatMap((name) => name || []),
      main?.branch ?? undefined,
    );
  }

  private constructor(
    git: ScratchGit,
    commits: Map<string, string>,
    longLived: string[],
    mainBranch?: string,
  ) {
    this.#git = git;
    this.#commits = commits;
    this.#longLived = longLived;
    this.#branchPoints = new BranchPointFinder(git.repository.commonDir, mainBranch);
  }

  /**
   * Returns a worktree's base. `named` is the value of `conflicts.base`, if that is set. A checkout of a
   * long-lived branch is its own base: an agent on `develop` should not be asked to merge `main`.
   */
  async baseOf(worktree: ListedWorktree, named: string | undefined): Promise<BaseBranch | undefined> {
    const { branch, head } = worktree;
    if (branch !== null && (branch === named || this.#longLived.includes(branch)))
      return this.#branch(branch);
    const { start, source } = this.#branchPoints.of(worktree);
    // The order matters, because the first candidate wins a tie.
    const guesses = [source, ...this.#longLived];
    const names =
      named === undefined ? guesses.flatMap((name) => (name && name !== branch ? name : [])) : [named];
    const found = await Promise.all([...new Set(names)].map((name) => this.#branch(name)));
    const nearest = await this.#nearest(
      head,
      found.flatMap((one) => one ?? []),
    );
    return nearest && { ...nearest, start };
  }

  /** Picks the candidate that `head` is the fewest commits ahead of. */
  async #nearest(head: string, candidates: readonly BaseBranch[]): Promise<BaseBranch | undefined> {
    if (candidates.every(({ commit }) => commit === candidates[0]?.commit)) return candidates[0];
    const counts: number[] = [];
    for (const { commit } of candidates)
      counts.push(Number(await this.#git.text(["rev-list", "--count", `${commit}..${head}`])));
    return candidates[counts.indexOf(Math.min(...counts))];
  }

  #branch(name: string): Promise<BaseBranch | undefined> {
    const branch = this.#branches.get(name) ?? this.#newerCopy(name);
    this.#branches.set(name, branch);
    return branch;
  }

  /**
   * Returns origin's copy of a branch if the local one is missing or behind it, and otherwise the local one.
   */
  async #newerCopy(name: string): Promise<BaseBranch | undefined> {
    const [local, fetched] = [this.#commits.get(LOCAL + name), this.#commits.get(FETCHED + name)];
    const isBehind =
      fetched &&
      fetched !== local &&
      (!local || (await this.#git.find(["merge-base", local, fetched])) === local);
    if (isBehind) return { name: `origin/${name}`, commit: fetched };
    return local ? { name, commit: local } : undefined;
  }
}
