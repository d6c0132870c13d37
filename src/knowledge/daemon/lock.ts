// The daemon's lock is an open transaction on a SQLite file, which the system frees when a process dies.
// Never open that file through `fs`: closing any descriptor of it frees the process's lock.
import { existsSync } from "node:fs";
import { isBusy, openSqlite, type Sqlite } from "../../../coord/sqlite.ts";

/** Long enough to outwait callers that are only looking. */
const LOCK_WAIT_MS = 500;

/** Closing the handle frees the lock, and so does losing the last reference to it. */
export function takeLock(path: string, waitMs = LOCK_WAIT_MS): Sqlite | undefined {
  const lock = openSqlite(path, { timeout: waitMs });
  try {
    return lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    lock.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
}

export function isLocked(path: string): boolean {
  if (!existsSync(path)) return false;
  const lock = openSqlite(path, { timeout: 0, readonly: true });
  try {
    lock.pragma("schema_version");
    return false;
  } catch (error) {
    return isBusy(error);
  } finally {
    lock.close();
  }
}
