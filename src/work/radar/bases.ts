// Which branch each worktree was cut from, and so is to be merged into. Git does not record that.

import type { ScratchGit } from "../../core/git/scratch.ts";
import { Births } from "./birth.ts";
import type { Worktree } from "./worktrees.ts";

export interface BaseBranch {
  /** With `origin/` where origin's copy is ahead of the local one. */
  name: string;
  commit: string;
  /** The commit at which the worktree's work began, where the reflog tells. */
  start?: string;
}

const LONG_LIVED = ["main", "master", "trunk", "develop", "development", "dev"];
const [LOCAL, FETCHED] = ["refs/heads/", "refs/remotes/origin/"];

/** A line for each branch, with its commit. */
export function branchListing(git: ScratchGit): Promise<string> {
  return git.text(["for-each-ref", "--format=%(refname) %(objectname) %(symref)", LOCAL, FETCHED]);
}

export class Bases {
  readonly #git: ScratchGit;
  readonly #commits: Map<string, string>;
  /** The default branch first: what origin calls that, else the user's own. */
  readonly #longLived: string[];
  readonly #births: Births;
  readonly #branches = new Map<string, Promise<BaseBranch | undefined>>();

  static async of(git: ScratchGit, worktrees: readonly Worktree[]): Promise<Bases> {
    const refs = (await branchListing(git)).split("\n").map((line) => line.split(" "));
    const ofOrigin = refs.find(([ref]) => ref === `${FETCHED}HEAD`)?.[2]?.slice(FETCHED.length);
    const defaults = [ofOrigin, await git.find(["config", "init.defaultBranch"]), ...LONG_LIVED];
    const main = worktrees.find(({ gitDir }) => gitDir === git.repository.commonDir);
    const commits = new Map(refs.map(([ref = "", commit = ""]) => [ref, commit]));
    return new Bases(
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
    this.#births = new Births(git.repository.commonDir, mainBranch);
  }

  /** `named` is the setting's. A long-lived branch is its own base, since nobody there is to merge another. */
  async baseOf(worktree: Worktree, named: string | undefined): Promise<BaseBranch | undefined> {
    const { branch, head } = worktree;
    if (branch !== null && (branch === named || this.#longLived.includes(branch)))
      return this.#branch(branch);
    const { start, source } = this.#births.of(worktree);
    // On a tie the first wins.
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

  /** The one that leaves the fewest commits to be the worktree's own. */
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
