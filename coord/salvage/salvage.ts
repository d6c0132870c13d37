// Copies all that can still be read of a damaged board into a new file, for `waysign repair`.
import { copyFileSync, existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Migration } from "../../migrations/ledger.ts";
import { openSqlite } from "../sqlite/library.ts";
import { migrate, readSchemaStatus } from "../sqlite/migrate.ts";
import type { Sqlite } from "../sqlite/sqlite.ts";
import { type Row, readableRows } from "./readable-rows.ts";

export interface SalvagedTable {
  table: string;
  saved: number;
  /** False if rows were lost. */
  isWhole: boolean;
}

/**
 * Tables that are not copied. The new file has its own internal tables and migration ledger. The pitfall and
 * playbook tables are caches that are rebuilt from files, and a partial copy would be taken for a complete
 * one.
 */
const NOT_COPIED = /^(?:sqlite_|schema_migrations$|pitfall|playbook_)/;

/**
 * Creates `newFile` at the damaged board's schema version, so that the columns match, and copies the rows.
 * Any later migrations run when the new board is first opened.
 */
export function salvageBoard(
  damagedFile: string,
  newFile: string,
  migrations: readonly Migration[],
): SalvagedTable[] {
  const scratch = mkdtempSync(join(dirname(newFile), "reading-"));
  const [source, target] = [openCopy(damagedFile, join(scratch, "board.db")), openSqlite(newFile, {})];
  try {
    migrate(target, migrations.slice(0, versionOf(source, migrations)));
    // Tables are copied in order of creation, so that a row is inserted after the rows that it refers to.
    const tables = target
      .prepare<[], string>("SELECT name FROM sqlite_schema WHERE type = 'table'")
      .pluck()
      .all();
    const copyAll = () =>
      tables.filter((table) => !NOT_COPIED.test(table)).map((table) => copyTable(source, target, table));
    return target.transaction(copyAll)();
  } finally {
    for (const sqlite of [source, target]) sqlite.close();
    rmSync(scratch, { recursive: true });
  }
}

/**
 * Opens a copy of the damaged board. Opening can change a database's files, and the originals must stay
 * intact.
 */
function openCopy(file: string, copy: string): Sqlite {
  if (statSync(file).size > 0) copyFileSync(file, copy);
  else {
    // SQLite ignores a WAL beside an empty file, so the copy starts as a blank database of one page.
    const blank = openSqlite(copy, {});
    blank.pragma("journal_mode = WAL");
    blank.close();
  }
  if (existsSync(`${file}-wal`)) copyFileSync(`${file}-wal`, `${copy}-wal`);
  const sqlite = openSqlite(copy, {}).unsafeMode();
  // With this pragma, SQLite also reads a file that is shorter than its header says.
  sqlite.pragma("writable_schema = ON");
  return sqlite;
}

/** Returns the damaged board's schema version, or the latest version if its ledger cannot be read. */
function versionOf(source: Sqlite, migrations: readonly Migration[]): number {
  try {
    return readSchemaStatus(source, migrations).version || migrations.length;
  } catch {
    return migrations.length;
  }
}

function copyTable(source: Sqlite, target: Sqlite, table: string): SalvagedTable {
  const names = (query: string): string[] =>
    target.prepare<[{ table: string }], string>(query).pluck().all({ table });
  const columns = names("SELECT name FROM pragma_table_info(:table)");
  const keys = names(
    "SELECT name FROM pragma_table_info(:table) WHERE pk AND (SELECT wr FROM pragma_table_list(:table)) ORDER BY pk",
  );
  const references = names('SELECT "from" FROM pragma_foreign_key_list(:table)');
  const insert = target.prepare(
    `INSERT INTO "${table}" ("${columns.join('", "')}") VALUES (${columns.map((name) => `:${name}`).join(", ")})`,
  );
  function tryInsert(row: Row): boolean {
    try {
      return insert.run(row).changes > 0;
    } catch {
      return false;
    }
  }
  // If a row refers to one that was lost, try it with that reference set to null. A task then survives the
  // loss of its holder's row, and a log line the loss of its author's.
  const trySave = (row: Row): boolean =>
    tryInsert(row) || references.some((name) => tryInsert({ ...row, [name]: null }));

  const { rows, isWhole } = readableRows(source, table, keys);
  const saved = rows.filter(trySave).length;
  return { table, saved, isWhole: isWhole && saved === rows.length };
}
