// Handles waiting for SQLite's write lock.
import type Database from "better-sqlite3";
import { errorCode } from "./error-code.ts";

export type Sqlite = Database.Database;
export type Statement = Database.Statement<unknown[]>;

export function isBusy(error: unknown): boolean {
  return /^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test(errorCode(error));
}

/**
 * Calls `takeLock` up to `turns` times, each of which waits for one busy timeout. It tries again only if
 * another connection committed during the wait: the lock is then merely in demand, and not stuck.
 */
export function retryWhileOthersCommit<T>(sqlite: Sqlite, turns: number, takeLock: () => T): T {
  const version = (): unknown => sqlite.pragma("data_version", { simple: true });
  for (let turn = 1; turn < turns; turn++) {
    const before = version();
    try {
      return takeLock();
    } catch (error) {
      if (!isBusy(error) || version() === before) throw error;
    }
  }
  return takeLock();
}
