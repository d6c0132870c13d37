// Where a worktree's work began, as the reflogs tell.
import { join } from "node:path";
import { readIfPresent } from "../../core/files/files.ts";
import type { Worktree } from "./worktrees.ts";

export interface Birth {
  /** The commit that it was cut at. */
  start?: string;
  /** The branch that it was cut from. */
  source?: string;
}

interface Entry {
  isFirst: boolean;
  commit: string;
  atSeconds: number;
  message: string;
  /** The branches of a checkout. */
  switchedFrom?: string;
  switchedTo?: string;
}

const ENTRY = /^(\w+) (\w+) .*> (\d+) \S+(?:\t(.*))?$/gm;
const CREATED = /^branch: Created from (?:refs\/heads\/|(?:refs\/remotes\/)?origin\/)?(.+)/;
const SWITCHED = /^checkout: moving from (\S+) to (\S+)/;

export class Births {
  readonly #commonDir: string;
  readonly #mainBranch: string | undefined;
  #mainLog: Entry[] | undefined;

  /** `mainBranch` is the one that the main worktree has now. */
  constructor(commonDir: string, mainBranch: string | undefined) {
    this.#commonDir = commonDir;
    this.#mainBranch = mainBranch;
  }

  of({ branch, gitDir }: Worktree): Birth {
    if (branch === null && gitDir === this.#commonDir) return {};
    const [first] = entriesOf(
      branch === null ? join(gitDir, "logs/HEAD") : join(this.#commonDir, "logs/refs/heads", branch),
    );
    const source = branch === null ? "HEAD" : CREATED.exec(first?.message ?? "")?.[1];
    // The copy of a pushed branch goes on with work that began earlier.
    if (!first?.isFirst || source === undefined || source === branch) return {};
    return { start: first.commit, source: source === "HEAD" ? this.#mainBranchAt(first, branch) : source };
  }

  /** Git notes only "HEAD". That was the main worktree's, if this was at the same commit then. */
  #mainBranchAt({ commit, atSeconds }: Entry, born: string | null): string | undefined {
    this.#mainLog ??= entriesOf(join(this.#commonDir, "logs/HEAD"));
    const then = this.#mainLog.findLastIndex(
      (entry) => entry.commit === commit && entry.atSeconds <= atSeconds && entry.switchedTo !== born,
    );
    if (then < 0) return undefined;
    const nextSwitch = this.#mainLog.find(({ switchedFrom }, index) => index > then && switchedFrom);
    return nextSwitch?.switchedFrom ?? this.#mainBranch;
  }
}

function entriesOf(log: string): Entry[] {
  return [...(readIfPresent(log) ?? "").matchAll(ENTRY)].map(
    ([, old = "", commit = "", at, message = ""]) => {
      const [, switchedFrom, switchedTo] = SWITCHED.exec(message) ?? [];
      return { isFirst: /^0+$/.test(old), commit, atSeconds: Number(at), message, switchedFrom, switchedTo };
    },
  );
}
