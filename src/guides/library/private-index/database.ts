// Opens the private index, a SQLite file that indexes a library's private documents. They are kept out of
// every knowledge base, because even the embedded one can be served to a team, or be restored into a team's
// server.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { openSqlite } from "../../../../coord/sqlite/library.ts";
import type { Sqlite } from "../../../../coord/sqlite/sqlite.ts";
import { messageOf, WaysignError } from "../../../core/errors.ts";
import { cannotWrite, errorCode } from "../../../core/files/files.ts";
import type { LibraryState } from "../library.ts";
import { LIBRARY } from "../limits.ts";

/** Every table except `counts` can be rebuilt from the library's files. */
const SCHEMA = `
  CREATE TABLE documents (
    namespace TEXT, id TEXT, revision TEXT NOT NULL, head TEXT NOT NULL, hash TEXT NOT NULL,
    PRIMARY KEY (namespace, id)
  );
  CREATE TABLE sections (
    number INTEGER PRIMARY KEY, namespace TEXT NOT NULL, id TEXT NOT NULL, length INTEGER NOT NULL,
    hash TEXT NOT NULL, name TEXT NOT NULL, cites TEXT NOT NULL, text TEXT NOT NULL,
    FOREIGN KEY (namespace, id) REFERENCES documents ON DELETE CASCADE
  );
  CREATE INDEX sections_by_document ON sections (namespace, id, length);
  CREATE TABLE postings (
    term TEXT, number INTEGER REFERENCES sections ON DELETE CASCADE, occurrences INTEGER NOT NULL,
    PRIMARY KEY (term, number)
  ) WITHOUT ROWID;
  CREATE INDEX postings_by_section ON postings (number);
  CREATE TABLE vectors (hash TEXT PRIMARY KEY, model TEXT NOT NULL, embedding BLOB NOT NULL);
  CREATE TABLE counts (
    namespace TEXT, id TEXT, section TEXT, returned INTEGER NOT NULL, relevant INTEGER NOT NULL,
    irrelevant INTEGER NOT NULL, used INTEGER NOT NULL, doubts INTEGER NOT NULL,
    PRIMARY KEY (namespace, id, section)
  );
  PRAGMA user_version = 1;`;

const DAMAGED = /^SQLITE_(CORRUPT|NOTADB)/;

const fileOf = ({ folder }: LibraryState): string => join(folder, "private.db");
const hasSchema = (db: Sqlite): boolean => db.pragma("user_version", { simple: true }) !== 0;

/** Runs `work` in a read transaction. Returns undefined if no private document has ever been indexed. */
export function readPrivateIndex<T>(state: LibraryState | undefined, work: (db: Sqlite) => T): T | undefined {
  if (!state || !existsSync(fileOf(state))) return undefined;
  return withFile(fileOf(state), (db) => db.transaction(() => (hasSchema(db) ? work(db) : undefined))());
}

export function writePrivateIndex<T>(state: LibraryState, work: (db: Sqlite) => T): T {
  return withFile(fileOf(state), (db) => {
    db.pragma("secure_delete = ON");
    const withSchema = (): T => work(hasSchema(db) ? db : db.exec(SCHEMA));
    return db.transaction(withSchema).immediate();
  });
}

export function removeIfDamaged(state: LibraryState): void {
  try {
    const verdict = readPrivateIndex(state, (db) => db.pragma("quick_check", { simple: true }));
    if (verdict === undefined || verdict === "ok") return;
  } catch (error) {
    if (!(error instanceof WaysignError && DAMAGED.test(errorCode(error.cause)))) throw error;
  }
  rmSync(fileOf(state));
}

function withFile<T>(file: string, work: (db: Sqlite) => T): T {
  let db: Sqlite | undefined;
  try {
    db = openSqlite(file, { timeout: LIBRARY.lockWaitMs.search });
    return work(db);
  } catch (error) {
    throw errorCode(error).startsWith("SQLITE_") ? explainSqliteError(file, error) : error;
  } finally {
    db?.close();
  }
}

function explainSqliteError(file: string, cause: unknown): WaysignError {
  if (/^SQLITE_(READONLY|CANTOPEN|FULL)/.test(errorCode(cause))) return cannotWrite(file, cause);
  return new WaysignError("knowledge_unavailable", {
    message: `The index of your private documents, ${file}, cannot be used: ${messageOf(cause)}.`,
    next: DAMAGED.test(errorCode(cause))
      ? "`waysign library reindex` builds it again."
      : "Try again in a moment.",
    cause,
  });
}
