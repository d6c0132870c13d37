// The history of several commits since they parted, read with two calls of git. It answers in memory what
// would otherwise take a call for each pair, and twenty worktrees make 190 pairs.
import type { ScratchGit } from "../../../core/git/scratch.ts";

/** A set of tips, with one bit for each. */
type TipSet = bigint;

export class CommitGraph {
  readonly #bits: Map<string, TipSet>;
  /** Each commit with the tips that contain it. A commit always comes before its parents. */
  readonly #commits: { id: string; tips: TipSet }[] = [];

  /** Only these `tips` can be asked about afterwards. */
  static async of(git: ScratchGit, commits: readonly string[]): Promise<CommitGraph> {
    const tips = [...new Set(commits)];
    if (tips.length === 0) return new CommitGraph([], []);
    // All tips share the history before this commit, so that cannot change an answer.
    const common = await git.find(["merge-base", "--octopus", ...tips]);
    const older = common ? ["--not", `${common}^@`] : [];
    const listing = await git.text(["rev-list", "--date-order", "--parents", ...tips, ...older, "--"]);
    return new CommitGraph(
      tips,
      listing.split("\n").map((line) => line.split(" ")),
    );
  }

  /** Each of `rows` is a commit followed by its parents, and comes before the rows of those. */
  private constructor(tips: readonly string[], rows: readonly string[][]) {
    this.#bits = new Map(tips.map((tip, index) => [tip, 1n << BigInt(index)]));
    const reached = new Map(this.#bits);
    for (const [id = "", ...parents] of rows) {
      const containing = reached.get(id) ?? 0n;
      this.#commits.push({ id, tips: containing });
      for (const parent of parents) reached.set(parent, (reached.get(parent) ?? 0n) | containing);
    }
  }

  /**
   * Returns the latest commit that both sides contain, or undefined if their histories are unrelated. A side
   * has several tips while it is in the middle of a merge.
   */
  mergeBase(ours: readonly string[], theirs: readonly string[]): string | undefined {
    const [left, right] = [this.#setOf(ours), this.#setOf(theirs)];
    return this.#commits.find(({ tips }) => tips & left && tips & right)?.id;
  }

  /** Counts the commits that `tip` contains and `other` does not. */
  ahead(tip: string, other: string): number {
    const [own, others] = [this.#setOf([tip]), this.#setOf([other])];
    return this.#commits.filter(({ tips }) => tips & own && !(tips & others)).length;
  }

  #setOf(tips: readonly string[]): TipSet {
    return tips.reduce((set, tip) => set | (this.#bits.get(tip) ?? 0n), 0n);
  }
}
