// Loads better-sqlite3 and its native addon, and handles waiting for SQLite's write lock.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, toNamespacedPath } from "node:path";
import Database from "better-sqlite3";
import { errorCode } from "./error-code.ts";

export type Sqlite = Database.Database;
export type Statement = Database.Statement<unknown[]>;

const ADDON = "better-sqlite3/build/Release/better_sqlite3.node";

let addon: object | undefined;

/**
 * Loads the addon from the nearest node_modules folder. Node's own resolver takes longer than opening the
 * board does, so it is only the fallback for unusual installs.
 */
function loadAddon(): object {
  for (let folder = import.meta.dirname; folder !== dirname(folder); folder = dirname(folder)) {
    const file = join(folder, "node_modules", ADDON);
    if (!existsSync(file)) continue;
    const loaded = { exports: {} };
    process.dlopen(loaded, toNamespacedPath(file));
    return loaded.exports;
  }
  return createRequire(import.meta.filename)(ADDON) as object;
}

/**
 * Opens a database. The addon is passed in so that better-sqlite3's JavaScript can be bundled. The cast is
 * needed because the library accepts a loaded addon, while its types allow only a path.
 */
export function openSqlite(source: string | Buffer, options: Database.Options): Sqlite {
  addon ??= loadAddon();
  return new Database(source, { ...options, nativeBinding: addon as unknown as string });
}

/** Whether the addon loads. It does not if it was built for another Node, or its install script never ran. */
export function hasAddon(): boolean {
  try {
    openSqlite(":memory:", {}).close();
    return true;
  } catch {
    return false;
  }
}

/**
 * Returns the folder of better-sqlite3, whose install script builds the addon, or undefined if it is missing.
 */
export function addonPackageFolder(): string | undefined {
  try {
    return dirname(createRequire(import.meta.filename).resolve("better-sqlite3/package.json"));
  } catch {
    return undefined;
  }
}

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
