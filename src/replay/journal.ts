// What the transcripts hold, put in time order. It is a temporary SQLite file without a name, so that memory
// stays flat and nothing outlives the process. All its text is redacted.
import { openSqlite, type Statement } from "../../coord/sqlite.ts";
import type { Change } from "../knowledge/change.ts";
import type { Sighting } from "../knowledge/events.ts";

interface Common {
  id: string;
  project: string;
  atMs: number;
  host: string;
  session: string;
  sighting: Sighting;
}

interface Span {
  worktree: string;
  /** When its failure was first met. */
  sinceMs: number;
}

export type Entry =
  /** `episode` is the id that its fix has, if one followed. */
  | (Common & { kind: "failure"; parts: string[]; episode: string | undefined })
  | (Common & Span & { kind: "fix"; change: Change })
  | (Common & Span & { kind: "retry"; passed: boolean });

export type EntryOf<Kind> = Extract<Entry, { kind: Kind }>;

const SCHEMA = `PRAGMA journal_mode = OFF;
  CREATE TABLE entries (kind TEXT, id TEXT, project TEXT, fingerprint TEXT, at INTEGER, entry TEXT, UNIQUE (kind, id));
  CREATE INDEX by_failure ON entries (project, fingerprint, kind, at);
  CREATE INDEX by_time ON entries (project, at, kind);
  CREATE TABLE edits (id TEXT UNIQUE, worktree TEXT, session TEXT, at INTEGER);
  CREATE INDEX edits_by_time ON edits (worktree, at);
  BEGIN`;

/** A failure that is fixed again and again has no more candidates than these. */
const FIXES_RECALLED_MAX = 20;

export class Journal {
  readonly #sqlite = openSqlite("", {}).exec(SCHEMA);
  readonly #statements = new Map<string, Statement>();

  addFailure(entry: Omit<EntryOf<"failure">, "kind">): void {
    this.#add({ ...entry, kind: "failure" });
  }

  addFix(entry: Omit<EntryOf<"fix">, "kind">): void {
    this.#add({ ...entry, kind: "fix" });
  }

  addRetry(entry: Omit<EntryOf<"retry">, "kind">): void {
    this.#add({ ...entry, kind: "retry" });
  }

  addEdit(edit: Pick<Common, "id" | "session" | "atMs"> & Pick<Span, "worktree">): void {
    this.#prepared("INSERT OR IGNORE INTO edits VALUES (:id, :worktree, :session, :atMs)").run(edit);
  }

  /** Nothing is learned where another session edited the worktree meanwhile. Only the whole journal shows that. */
  dropDisturbed(): void {
    this.#sqlite.exec(`DELETE FROM entries WHERE kind != 'failure' AND EXISTS (
      SELECT 1 FROM edits WHERE worktree = entry ->> 'worktree' AND session != entry ->> 'session'
        AND edits.at > entry ->> 'sinceMs' AND edits.at < entries.at
    )`);
  }

  get size(): number {
    return this.#prepared("SELECT count(*) FROM entries").pluck().get() as number;
  }

  /** Project by project. A failure comes before a fix of the same instant. */
  *inOrder(): Generator<Entry> {
    const rows = this.#prepared("SELECT entry FROM entries ORDER BY project, at, kind, rowid")
      .pluck()
      .iterate();
    for (const json of rows) yield JSON.parse(json as string) as Entry;
  }

  /** The latest, of those from strictly before `atMs`. */
  fixesBefore(project: string, fingerprint: string, atMs: number): EntryOf<"fix">[] {
    const sql = `SELECT entry FROM entries WHERE project = ? AND fingerprint = ? AND kind = 'fix' AND at < ?
      ORDER BY at DESC LIMIT ${FIXES_RECALLED_MAX}`;
    return this.#entries(sql, project, fingerprint, atMs);
  }

  fixOf({ episode }: EntryOf<"failure">): EntryOf<"fix"> | undefined {
    return this.#entries<"fix">(
      "SELECT entry FROM entries WHERE kind = 'fix' AND id = ?",
      episode ?? null,
    )[0];
  }

  isRepeat({ project, sighting, id }: EntryOf<"failure">): boolean {
    const first =
      "SELECT id FROM entries WHERE project = ? AND fingerprint = ? AND kind = 'failure' ORDER BY at, rowid LIMIT 1";
    return this.#prepared(first).pluck().get(project, sighting.failure.fingerprint) !== id;
  }

  /** Whether a fix or a retry was learned for it, at any time. */
  hasTaught({ project, sighting }: Entry): boolean {
    const sql = "SELECT 1 FROM entries WHERE project = ? AND fingerprint = ? AND kind > 'failure'";
    return this.#prepared(sql).get(project, sighting.failure.fingerprint) !== undefined;
  }

  close(): void {
    this.#sqlite.close();
  }

  #add(entry: Entry): void {
    const { kind, id, project, sighting, atMs } = entry;
    const values = [kind, id, project, sighting.failure.fingerprint, atMs, JSON.stringify(entry)];
    this.#prepared("INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?, ?, ?)").run(...values);
  }

  #entries<Kind>(sql: string, ...parameters: unknown[]): EntryOf<Kind>[] {
    return this.#prepared(sql)
      .pluck()
      .all(...parameters)
      .map((json) => JSON.parse(json as string) as EntryOf<Kind>);
  }

  #prepared(sql: string): Statement {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
