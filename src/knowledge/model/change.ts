// What an agent was observed to do between a failure and the pass that followed. These types are part of the
// stored format of events.

export const CHANGE_KINDS = ["command", "setup", "patch", "commit"] as const;
/** A "note" is a fix that somebody wrote in words. The other kinds were observed. */
export const FIX_KINDS = [...CHANGE_KINDS, "note"] as const;
export const DOUBTS = ["too_large", "tests_weakened", "unsafe"] as const;

export type FixKind = (typeof FIX_KINDS)[number];

/**
 * What an agent changed and ran. Texts are redacted and limited in length, and paths are relative to the
 * worktree.
 */
export interface FixAttempt {
  files: string[];
  commands: string[];
  diff?: string;
}

export interface FixChange extends FixAttempt {
  /** Missing in events of format 1, which hold everything that the agent did and not only the fix. */
  kind?: (typeof CHANGE_KINDS)[number];
  /** Hashes of the changed lines, by which the same change is recognised again without its diff. */
  marks: string[];
  /** Attempts that the agent did not keep, and after which the same failure came back. */
  deadEnds: FixAttempt[];
  /** The time from the first failure to the pass. */
  tookMs: number;
  /** The commit on top of which the change was made. */
  base?: string;
  /** Why the change may not be a good fix. */
  doubt?: (typeof DOUBTS)[number];
  /** A file that git ignores changed too, and no known command explains that. */
  hasUnseen?: boolean;
  /** The diffs must not leave this board. `withoutPrivateDiffs` removes them. */
  isPrivate?: boolean;
  /** For a patch: other files that changed too, but that nothing connects with the failure. */
  otherFiles?: string[];
  /** For a patch: the author's own uncommitted change that caused the failure. */
  ownChange?: ChangedLines[];
  /** For a command fix. */
  difference?: CommandDifference;
  /** For a set-up fix: the files and folders that it created. */
  makes?: string[];
  /** For a fix that came with a commit. */
  arrival?: IncomingCommit;
}

/** The lines that were added to and removed from one file, as hashes like those in `marks`. */
export interface ChangedLines {
  path: string;
  added: string[];
  removed: string[];
}

/** How the command that worked differs from the one that failed. */
export interface CommandDifference {
  /** The program that failed. It is missing if the difference applies to any program. */
  program?: string;
  removed: string[];
  added: string[];
  /** The start of the command that failed. The change's `commands` has the start of the one that worked. */
  before: string;
  /** The folder in which the command must run. An empty string means the top of the worktree. */
  folder?: string;
  /** The argument that had to be quoted so that the shell would not expand it, with its quotes. */
  quoted?: string;
}

/**
 * What a rebase, merge, pull or cherry-pick brought in. A transcript may show only the commit or only the
 * branch.
 */
export interface IncomingCommit {
  commit?: string;
  /** Several commits came in, and `commit` is only the last of them. */
  isLastOfSeveral?: boolean;
  branch?: string;
}

export function fixKindOf(change: FixChange | undefined): FixKind {
  if (!change) return "note";
  return change.kind ?? (change.files.length > 0 ? "patch" : "setup");
}

/** The change as it may be sent to the knowledge base. A private change loses its diffs. */
export function withoutPrivateDiffs(change: FixChange | undefined): FixChange | undefined {
  if (!change?.isPrivate) return change;
  const { diff, isPrivate, deadEnds, ...rest } = change;
  return { ...rest, deadEnds: deadEnds.map(({ files, commands }) => ({ files, commands })) };
}
