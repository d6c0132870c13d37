// Brings the board's schema up to date. The table `schema_migrations` is the ledger of applied migrations.
import {
  LEDGER_QUERY,
  type LedgerEntry,
  type Migration,
  type SchemaStatus,
  schemaStatus,
} from "../../migrations/ledger.ts";
import { retryWhileOthersCommit, type Sqlite } from "./sqlite.ts";

const CREATE_LEDGER = `CREATE TABLE IF NOT EXISTS schema_migrations (
  version INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  checksum TEXT NOT NULL,
  oldest_client INTEGER,
  applied_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
) STRICT`;

export function readSchemaStatus(sqlite: Sqlite, known: readonly Migration[]): SchemaStatus {
  const hasLedger = sqlite.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'schema_migrations'").get();
  return schemaStatus(known, hasLedger ? sqlite.prepare<[], LedgerEntry>(LEDGER_QUERY).all() : []);
}

/**
 * Applies each pending migration in its own transaction. Returns the final status, which is either up to date
 * or has a refusal, for example because a newer waysign wrote the schema.
 */
export function migrate(sqlite: Sqlite, known: readonly Migration[], busyTurns = 1): SchemaStatus {
  let status = readSchemaStatus(sqlite, known);
  while (!status.refusal && status.pending.length > 0) {
    status = retryWhileOthersCommit(sqlite, busyTurns, () =>
      sqlite.transaction(() => applyNext(sqlite, known)).immediate(),
    );
  }
  return status;
}

function applyNext(sqlite: Sqlite, known: readonly Migration[]): SchemaStatus {
  // Several hooks often start at once, so another process may have migrated while this one waited for the
  // lock.
  const status = readSchemaStatus(sqlite, known);
  const [next] = status.pending;
  if (status.refusal || !next) return status;
  sqlite.exec(CREATE_LEDGER);
  sqlite
    .prepare("INSERT INTO schema_migrations (version, name, checksum, oldest_client) VALUES (?, ?, ?, ?)")
    .run(next.version, next.name, next.checksum, next.oldestClient);
  sqlite.exec(next.sql);
  return readSchemaStatus(sqlite, known);
}
