// The seam between the one set of SQL and the two engines that run it.

/** Everything lives in a schema of its own, so that it can share a database with others. */
export const SCHEMA = "waysign";

export interface Queryable {
  /** Both engines give a bigint as a number, and JSON parsed. Pass JSON in as text: `$1::text::jsonb`. */
  query<Row>(sql: string, parameters?: readonly unknown[]): Promise<Row[]>;
}

export interface Transaction extends Queryable {
  /** Several statements without parameters, and with time for a migration. */
  script(sql: string): Promise<void>;
}

/** A long one has as much time as a migration. So has a snapshot, which only reads, and sees one moment. */
export type TransactionKind = "brief" | "long" | "snapshot";

export interface Database extends Queryable {
  transaction<T>(work: (transaction: Transaction) => Promise<T>, kind?: TransactionKind): Promise<T>;
  /** Takes deleted rows out of the files too. On a server that is its administrator's business. */
  scrub?(): Promise<void>;
  /** Reads every page, and fails at a damaged one. */
  verify?(): Promise<void>;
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
