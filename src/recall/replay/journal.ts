// What the transcripts hold, put in time order. It is a temporary SQLite file without a name, so that memory
// stays flat and nothing outlives the process. All its text is redacted.

import { openSqlite } from "../../../coord/sqlite.ts";
import type { AnalysedResult } from "../../fixes/capture/occurrence.ts";
import type { FileChange } from "../../fixes/learning/changes/file-change.ts";

/** One tool call of one agent. */
export type Entry = {
  /** The same in every replay, and where a resumed session has copied the call. */
  id: string;
  /** The transcript's ids. */
  session: string;
  call: string;
  subagent?: string;
  host: string;
  atMs: number;
  /** Stands for the worktree's path. */
  worktree: string;
} & (Edited | Ran);

export interface Edited {
  kind: "edit";
  /** Undefined for a file that is outside the worktree, or ignored. */
  edit?: FileChange;
}

export interface Ran {
  kind: "command";
  /** In these three, the worktree is `REPLAYED_ROOT`. */
  command: string;
  cwd: string;
  output: string;
  exitCode: number | undefined;
  /** What its here-documents have written. */
  edits: FileChange[];
  failed?: Pick<AnalysedResult, "occurrence" | "parts">;
}

/** Redaction hides the home folder in a real path, so every worktree is replayed as if it were here. */
export const REPLAYED_ROOT = "/replayed/worktree";

const SCHEMA = `PRAGMA journal_mode = OFF;
  CREATE TABLE entries (id TEXT UNIQUE, project TEXT, at INTEGER, entry TEXT);
  CREATE INDEX by_time ON entries (project, at);
  CREATE TABLE signs (sign TEXT, project TEXT, PRIMARY KEY (sign, project)) WITHOUT ROWID;
  BEGIN`;

export class Journal {
  readonly #sqlite = openSqlite("", {}).exec(SCHEMA);
  readonly #addEntry = this.#sqlite.prepare("INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?)");
  readonly #addSign = this.#sqlite.prepare("INSERT OR IGNORE INTO signs VALUES (?, ?)");

  add(project: string, entry: Entry): void {
    this.#addEntry.run(entry.id, project, entry.atMs, JSON.stringify(entry));
  }

  /** Something that only one repository has, such as a commit. */
  addSign(project: string, sign: string): void {
    this.#addSign.run(sign, project);
  }

  /** The pairs of projects that have a sign in common. */
  kindred(): [string, string][] {
    const sql = `SELECT DISTINCT one.project, other.project FROM signs AS one JOIN signs AS other USING (sign)
      WHERE one.project < other.project`;
    return this.#sqlite.prepare(sql).raw().all() as [string, string][];
  }

  move(project: string, into: string): void {
    this.#sqlite.prepare("UPDATE entries SET project = ? WHERE project = ?").run(into, project);
  }

  get size(): number {
    return this.#sqlite.prepare("SELECT count(*) FROM entries").pluck().get() as number;
  }

  projects(): string[] {
    return this.#sqlite.prepare("SELECT DISTINCT project FROM entries").pluck().all() as string[];
  }

  *inOrder(project: string): Generator<Entry> {
    const rows = this.#sqlite
      .prepare("SELECT entry FROM entries WHERE project = ? ORDER BY at, rowid")
      .pluck();
    for (const json of rows.iterate(project)) yield JSON.parse(json as string) as Entry;
  }

  close(): void {
    this.#sqlite.close();
  }
}
