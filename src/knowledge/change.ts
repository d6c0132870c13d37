// What an agent was seen to do between a failure and a pass. It is part of the stored format of events.

export const CHANGE_KINDS = ["command", "setup", "patch", "commit"] as const;
/** A `note` is somebody's words. The others were observed. */
export const FIX_KINDS = [...CHANGE_KINDS, "note"] as const;
export const DOUBTS = ["too_large", "tests_weakened", "unsafe"] as const;

export type FixKind = (typeof FIX_KINDS)[number];

/** Every text is redacted and bounded, and paths are relative to the worktree. */
export interface Attempt {
  files: string[];
  commands: string[];
  diff?: string;
}

export interface Change extends Attempt {
  /** Missing in what format 1 has stored, which holds all that happened and not only the cure. */
  kind?: (typeof CHANGE_KINDS)[number];
  /** Hashes of the changed lines, by which the same change is known again without its diff. */
  marks: string[];
  /** Attempts after which the same failure came back, and which were not kept. */
  deadEnds: Attempt[];
  /** From the first failure to the pass. */
  tookMs: number;
  /** The commit that it was made on top of. */
  base?: string;
  doubt?: (typeof DOUBTS)[number];
  /** An ignored file changed too, by no command that is known. */
  hasUnseen?: boolean;
  /** Its diffs stay on this board. */
  isPrivate?: boolean;
  /** Of a patch: files that changed too, and that nothing ties to the failure. */
  otherFiles?: string[];
  /** Of a patch: its author's uncommitted change that brought the failure about. */
  ownChange?: ChangedLines[];
  /** Of a command. */
  difference?: Difference;
  /** Of a set-up: the files and folders that it has created. */
  makes?: string[];
  /** Of a commit. */
  arrival?: Arrival;
}

/** Hashes of lines, as in `marks`. */
export interface ChangedLines {
  path: string;
  added: string[];
  removed: string[];
}

/** How the command that worked differs from the one that failed. */
export interface Difference {
  /** The program that failed. Missing where the difference holds for any. */
  program?: string;
  removed: string[];
  added: string[];
  /** The start of the command that failed. `commands` has that of the one that worked. */
  before: string;
  /** Where it must run. Empty for the top of the worktree. */
  folder?: string;
  /** The word, in the quotes that kept the shell from expanding it. */
  quoted?: string;
}

/** What a rebase, merge, pull or cherry-pick has brought in. A transcript may show only one of the two. */
export interface Arrival {
  commit?: string;
  /** Several came, and `commit` is only the last of them. */
  isLastOfSeveral?: boolean;
  branch?: string;
}

export function kindOf(change: Change | undefined): FixKind {
  if (!change) return "note";
  return change.kind ?? (change.files.length > 0 ? "patch" : "setup");
}

/** As it may leave the board. */
export function shareable(change: Change | undefined): Change | undefined {
  if (!change?.isPrivate) return change;
  const { diff, isPrivate, deadEnds, ...rest } = change;
  return { ...rest, deadEnds: deadEnds.map(({ files, commands }) => ({ files, commands })) };
}
