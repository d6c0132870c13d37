// What a host's transcript says was done, in waysign's own terms.
import type { Payload, ShellOutput } from "./event.ts";

export type Deed = {
  /** The call's id. With the time it names a deed, also where a resumed session has copied it. */
  id: string;
  atMs: number;
  /** Set for a subagent. */
  agent?: string;
  /** It may be relative to the session's folder, as may an edit's path. */
  cwd?: string;
} & (({ kind: "command"; command: string } & ShellOutput) | ({ kind: "edit" } & Edit));

/** The whole file where the transcript has it, and otherwise the part that was replaced. */
export interface Edit {
  path: string;
  before: string;
  after: string;
  isDeleted?: boolean;
}

export interface SessionFacts {
  /** The host's id for it. */
  id?: string;
  /** The branch that it began on. */
  branch?: string;
  /** Where the session was started. */
  folder?: string;
  /** The SHA-256 of that, from a host that does not name it. */
  folderHash?: string;
  /** The address of the repository's origin. */
  origin?: string;
}

export interface TranscriptFormat {
  host: string;
  recognises(row: Payload): boolean;
  /** For one file. The function takes its rows in order, and fills in `facts` as it learns them. */
  reader(facts: SessionFacts, path: string): (row: Payload) => Deed[];
}
