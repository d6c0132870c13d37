// The interface that both database engines implement: PGlite (`embedded.ts`) and a PostgreSQL server
// (`server.ts`). All SQL is written once, against this.

/** All tables live in this PostgreSQL schema, so that waysign can share a database with other programs. */
export const SCHEMA = "waysign";

export interface Queryable {
  /**
   * Both engines return a bigint as a number, and JSON already parsed. Pass JSON in as text:
   * `$1::text::jsonb`.
   */
  query<Row>(sql: string, parameters?: readonly unknown[]): Promise<Row[]>;
}

export interface Transaction extends Queryable {
  /** Runs several statements, which cannot have parameters. */
  script(sql: string): Promise<void>;
}

/**
 * On a server, "brief" has the usual timeout and "long" that of a migration. A "snapshot" is long and
 * read-only, and sees the database as it was at one moment.
 */
export type TransactionKind = "brief" | "long" | "snapshot";

export interface Subscription {
  /** False once notifications can no longer arrive. The subscriber is woken then too. */
  isOpen(): boolean;
  end(): void;
}

export interface Notifications {
  /** Calls `wake` whenever a project in `topics` has changed. Undefined where that cannot be done. */
  subscribe(topics: readonly string[], wake: () => void): Promise<Subscription | undefined>;
}

/** The library shares no text with the other tables, so each part can be rewritten without the other. */
export type ScrubbedPart = "library" | "records";

export interface Database extends Queryable {
  transaction<T>(work: (transaction: Transaction) => Promise<T>, kind?: TransactionKind): Promise<T>;
  /**
   * Removes deleted rows from the files on disk too. A server lacks this, and leaves it to its administrator.
   */
  scrub?(part: ScrubbedPart): Promise<void>;
  /** Reads every page of the database, and fails at a damaged one. A server lacks this. */
  verify?(): Promise<void>;
  /** The embedded database lacks this. */
  notifications?: Notifications;
  close(): Promise<void>;
}

/** For a query that always gives one row, such as an aggregate. */
export async function queryRow<Row>(
  db: Queryable,
  sql: string,
  parameters?: readonly unknown[],
): Promise<Row> {
  const [row] = await db.query<Row>(sql, parameters);
  if (!row) throw new Error(`no row from: ${sql}`);
  return row;
}
