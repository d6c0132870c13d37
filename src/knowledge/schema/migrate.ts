import {
  LEDGER_QUERY,
  type LedgerEntry,
  type Migration,
  type SchemaStatus,
  schemaStatus,
} from "../../../migrations/ledger.ts";
import { schemaError } from "../../core/schema-errors.ts";
import { type Database, type Queryable, SCHEMA, type Transaction } from "../drivers/database.ts";
import { prepare } from "./prerequisites.ts";

const CREATE_LEDGER = `CREATE TABLE IF NOT EXISTS schema_migrations (
  version integer PRIMARY KEY,
  name text NOT NULL,
  checksum text NOT NULL,
  oldest_client integer,
  applied_at timestamptz NOT NULL DEFAULT now()
)`;

export async function readSchemaStatus(db: Queryable, known: readonly Migration[]): Promise<SchemaStatus> {
  const ledgers = await db.query(
    "SELECT FROM pg_tables WHERE schemaname = $1 AND tablename = 'schema_migrations'",
    [SCHEMA],
  );
  return schemaStatus(known, ledgers.length > 0 ? await db.query<LedgerEntry>(LEDGER_QUERY) : []);
}

/**
 * Applies the pending migrations, each in its own transaction, and returns the names of those that this call
 * applied.
 */
export async function migrate(db: Database, known: readonly Migration[]): Promise<string[]> {
  const applied: string[] = [];
  while (await nextPending(db, known)) {
    const migration = await db.transaction((transaction) => applyNext(transaction, known), "long");
    if (migration) applied.push(migration.name);
  }
  return applied;
}

async function nextPending(db: Queryable, known: readonly Migration[]): Promise<Migration | undefined> {
  const { refusal, pending } = await readSchemaStatus(db, known);
  if (refusal) throw schemaError("The knowledge base", refusal);
  return pending[0];
}

async function applyNext(
  transaction: Transaction,
  known: readonly Migration[],
): Promise<Migration | undefined> {
  await transaction.script("SELECT pg_advisory_xact_lock(hashtext('waysign migrations'))");
  // Another machine may have just applied this migration, so the ledger is read again under the lock.
  const next = await nextPending(transaction, known);
  if (!next) return undefined;
  await prepare(transaction, next);
  await transaction.script(CREATE_LEDGER);
  await transaction.query(
    "INSERT INTO schema_migrations (version, name, checksum, oldest_client) VALUES ($1, $2, $3, $4)",
    [next.version, next.name, next.checksum, next.oldestClient],
  );
  await transaction.script(next.sql);
  return next;
}
