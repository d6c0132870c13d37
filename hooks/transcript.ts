// The types into which each host's transcripts are read, for `waysign replay`.
import type { Payload, ShellOutput } from "./event.ts";

/** A shell command or an edit that a transcript records. */
export type RecordedCall = {
  /**
   * The host's id for the call. Together with the time it identifies the call, also in a resumed session's
   * copy.
   */
  id: string;
  atMs: number;
  /** The subagent's id, if a subagent made the call. */
  agent?: string;
  /** The folder may be relative to the session's folder, and so may an edit's path. */
  cwd?: string;
} & (({ kind: "command"; command: string } & ShellOutput) | ({ kind: "edit" } & RecordedEdit));

/**
 * `before` and `after` hold the whole file if the transcript has it, and otherwise the part that was
 * replaced.
 */
export interface RecordedEdit {
  path: string;
  before: string;
  after: string;
  isDeleted?: boolean;
}

export interface SessionFacts {
  /** The host's id for the session. */
  id?: string;
  /** The branch on which the session began. */
  branch?: string;
  /** Where the session was started. */
  folder?: string;
  /** The SHA-256 of the folder's path, from a host whose transcripts do not name the folder. */
  folderHash?: string;
  /** The address of the repository's origin. */
  origin?: string;
}

export interface TranscriptFormat {
  host: string;
  recognises(row: Payload): boolean;
  /**
   * Makes a reader for one file. The reader takes the rows in order, returns the calls that each completes,
   * and fills in `facts` as it learns them.
   */
  reader(facts: SessionFacts, path: string): (row: Payload) => RecordedCall[];
}
