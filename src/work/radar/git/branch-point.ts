// Reads git's reflogs to find the commit and the branch from which a worktree's branch was created, and when
// it was worked on.
import { join } from "node:path";
import { readIfPresent } from "../../../core/files/files.ts";
import { SECOND } from "../../../core/time/duration.ts";
import type { ListedWorktree } from "./worktrees.ts";

export interface BranchPoint {
  /** The commit at which the branch was created. */
  start?: string;
  /** The branch from which it was created. */
  source?: string;
}

interface ReflogEntry {
  /** True for the entry that created the ref. */
  isFirst: boolean;
  commit: string;
  atSeconds: number;
  message: string;
  /** For a checkout, the branch that it left and the one that it went to. */
  switchedFrom?: string;
  switchedTo?: string;
}

const ENTRY = /^(\w+) (\w+) .*> (\d+) \S+(?:\t(.*))?$/gm;
const CREATED = /^branch: Created from (?:refs\/heads\/|(?:refs\/remotes\/)?origin\/)?(.+)/;
const OWN_COMMIT = /^(?:commit|cherry-pick|revert|am)\b/;
const SWITCHED = /^checkout: moving from (\S+) to (\S+)/;

export class BranchPointFinder {
  readonly #commonDir: string;
  readonly #mainBranch: string | undefined;
  #mainLog: ReflogEntry[] | undefined;

  /** `mainBranch` is the branch that the main worktree has checked out now. */
  constructor(commonDir: string, mainBranch: string | undefined) {
    this.#commonDir = commonDir;
    this.#mainBranch = mainBranch;
  }

  of(worktree: ListedWorktree): BranchPoint {
    const { branch, gitDir } = worktree;
    if (branch === null && gitDir === this.#commonDir) return {};
    const [first] = reflogOf(this.#commonDir, worktree);
    const source = branch === null ? "HEAD" : CREATED.exec(first?.message ?? "")?.[1];
    // A local copy of a pushed branch ("Created from origin/same-name") continues work that began earlier, so
    // its first entry is not the branch point.
    if (!first?.isFirst || source === undefined || source === branch) return {};
    return { start: first.commit, source: source === "HEAD" ? this.#mainBranchAt(first, branch) : source };
  }

  /**
   * Resolves "Created from HEAD", which names no branch. If the main worktree was at the same commit at that
   * time, the source is taken to be the branch that it had checked out then.
   */
  #mainBranchAt({ commit, atSeconds }: ReflogEntry, newBranch: string | null): string | undefined {
    this.#mainLog ??= readReflog(join(this.#commonDir, "logs/HEAD"));
    const then = this.#mainLog.findLastIndex(
      (entry) => entry.commit === commit && entry.atSeconds <= atSeconds && entry.switchedTo !== newBranch,
    );
    if (then < 0) return undefined;
    const nextSwitch = this.#mainLog.find(({ switchedFrom }, index) => index > then && switchedFrom);
    return nextSwitch?.switchedFrom ?? this.#mainBranch;
  }
}

/** When a branch was created and last got a commit of its own, to the second, as far as its reflog shows. */
export function branchTimes(
  commonDir: string,
  worktree: ListedWorktree,
): { createdAtMs?: number; committedAtMs?: number } {
  const log = reflogOf(commonDir, worktree);
  const timeOf = (entry: ReflogEntry | undefined): number | undefined => entry && entry.atSeconds * SECOND;
  return {
    createdAtMs: timeOf(log.find(({ isFirst }) => isFirst)),
    committedAtMs: timeOf(log.findLast(({ message }) => OWN_COMMIT.test(message))),
  };
}

/** A detached worktree has no branch, so the reflog of its HEAD stands in. */
function reflogOf(commonDir: string, { branch, gitDir }: ListedWorktree): ReflogEntry[] {
  return readReflog(branch === null ? join(gitDir, "logs/HEAD") : join(commonDir, "logs/refs/heads", branch));
}

function readReflog(log: string): ReflogEntry[] {
  return [...(readIfPresent(log) ?? "").matchAll(ENTRY)].map(
    ([, old = "", commit = "", at, message = ""]) => {
      const [, switchedFrom, switchedTo] = SWITCHED.exec(message) ?? [];
      return { isFirst: /^0+$/.test(old), commit, atSeconds: Number(at), message, switchedFrom, switchedTo };
    },
  );
}
