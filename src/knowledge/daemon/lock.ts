// The lock that allows one daemon per knowledge base. It is an open transaction on a SQLite file, so the
// operating system releases it when the process dies. Never open that file through `fs`: closing any
// descriptor of the file releases the process's lock.
import { existsSync } from "node:fs";
import { openSqlite } from "../../../coord/sqlite/library.ts";
import { isBusy, type Sqlite } from "../../../coord/sqlite/sqlite.ts";

/** `isLocked` holds the file for a moment, and a starting daemon must wait that out. */
const LOCK_WAIT_MS = 500;

/**
 * Gives undefined if another process holds the lock. Keep a reference to the handle: the lock is released
 * when the handle is closed or garbage-collected.
 */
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
