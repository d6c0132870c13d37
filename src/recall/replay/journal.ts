// The journal collects the tool calls of all transcripts, and gives them back by project and in time order.
// It is an unnamed temporary SQLite database, so that memory use stays flat and nothing outlives the process.
// All text in it is redacted.

import { openSqlite } from "../../../coord/sqlite/library.ts";
import type { AnalysedResult } from "../../fixes/capture/occurrence.ts";
import type { FileChange } from "../../fixes/learning/changes/file-change.ts";

/** One tool call of one agent. */
export type JournalEntry = {
  /**
   * The id is the same in every replay, and for the copy of a call in a resumed session, so a call counts
   * once.
   */
  id: string;
  /** The session, the call and the subagent have the ids that the transcript gives them. */
  session: string;
  call: string;
  subagent?: string;
  host: string;
  atMs: number;
  /** A hash of the worktree's path. */
  worktree: string;
} & (JournalEdit | JournalCommand);

export interface JournalEdit {
  kind: "edit";
  /** Undefined for a file that is outside the worktree, or that the settings ignore. */
  edit?: FileChange;
}

export interface JournalCommand {
  kind: "command";
  /** In `command`, `cwd` and `output`, the worktree's path is replaced by `REPLAYED_ROOT`. */
  command: string;
  cwd: string;
  output: string;
  exitCode: number | undefined;
  /** The files that the command's here-documents have written. */
  edits: FileChange[];
  failed?: Pick<AnalysedResult, "occurrence" | "parts">;
}

/**
 * Redaction would mask the home folder in a real path, so every worktree is replayed as if it had this path.
 */
export const REPLAYED_ROOT = "/replayed/worktree";

const SCHEMA = `PRAGMA journal_mode = OFF;
  CREATE TABLE entries (id TEXT UNIQUE, project TEXT, at INTEGER, entry TEXT);
  CREATE INDEX by_time ON entries (project, at);
  CREATE TABLE clues (clue TEXT, project TEXT, PRIMARY KEY (clue, project)) WITHOUT ROWID;
  BEGIN`;

export class Journal {
  readonly #sqlite = openSqlite("", {}).exec(SCHEMA);
  readonly #addEntry = this.#sqlite.prepare("INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?)");
  readonly #addClue = this.#sqlite.prepare("INSERT OR IGNORE INTO clues VALUES (?, ?)");

  add(project: string, entry: JournalEntry): void {
    this.#addEntry.run(entry.id, project, entry.atMs, JSON.stringify(entry));
  }

  /**
   * Records something that identifies the project's repository, such as a commit. See repository-clues.ts.
   */
  addClue(project: string, clue: string): void {
    this.#addClue.run(clue, project);
  }

  projectsSharingClues(): [string, string][] {
    const sql = `SELECT DISTINCT one.project, other.project FROM clues AS one JOIN clues AS other USING (clue)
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

  *inOrder(project: string): Generator<JournalEntry> {
    const rows = this.#sqlite
      .prepare("SELECT entry FROM entries WHERE project = ? ORDER BY at, rowid")
      .pluck();
    for (const json of rows.iterate(project)) yield JSON.parse(json as string) as JournalEntry;
  }

  close(): void {
    this.#sqlite.close();
  }
}
