import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, toNamespacedPath } from "node:path";
import Database from "better-sqlite3";
import { errorCode } from "./error-code.ts";

export type Sqlite = Database.Database;
export type Statement = Database.Statement<unknown[]>;

const ADDON = "better-sqlite3/build/Release/better_sqlite3.node";

let addon: object | undefined;

/** Where Node would find it. Asking Node takes longer than opening the board, and is left for unusual installs. */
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

/** Passing the addon lets the library's JavaScript be bundled. Its types know only a path here. */
export function openSqlite(source: string | Buffer, options: Database.Options): Sqlite {
  addon ??= loadAddon();
  return new Database(source, { ...options, nativeBinding: addon as unknown as string });
}

/** It does not load under another Node than it was built for, nor where its install script was not run. */
export function hasAddon(): boolean {
  try {
    openSqlite(":memory:", {}).close();
    return true;
  } catch {
    return false;
  }
}

/** The package whose install script makes the addon. Undefined where even that is missing. */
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

/** A lock that others keep taking and freeing is a queue, and is waited for up to `turns` timeouts. One that is stuck gets one. */
export function inTurn<T>(sqlite: Sqlite, turns: number, takeLock: () => T): T {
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
