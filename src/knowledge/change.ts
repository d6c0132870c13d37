// What an agent was seen to do between a failure and a pass. It is part of the stored format of events.

/** Every text is redacted and bounded, and paths are relative to the worktree. */
export interface Attempt {
  files: string[];
  commands: string[];
  diff?: string;
}

export interface Change extends Attempt {
  /** Hashes of the changed lines, by which the same change is known again without its diff. */
  marks: string[];
  /** Attempts after which the same failure came back, and which were not kept. */
  deadEnds: Attempt[];
  /** From the first failure to the pass. */
  tookMs: number;
  /** The commit that it was made on top of. */
  base?: string;
  doubt?: "too_large" | "tests_weakened";
  /** Ignored files changed too, by no command that is known. */
  hasUnseen?: boolean;
  /** Its diffs stay on this board. */
  isPrivate?: boolean;
}

/** As it may leave the board. */
export function shareable(change: Change | undefined): Change | undefined {
  if (!change?.isPrivate) return change;
  const { diff, isPrivate, deadEnds, ...rest } = change;
  return { ...rest, deadEnds: deadEnds.map(({ files, commands }) => ({ files, commands })) };
}
