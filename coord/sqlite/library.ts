// Loads better-sqlite3 and its native addon. The build bundles the JavaScript of two versions:
//
// - Version 13 has ready-made addons that load in every Node since 22.14. The build copies them into dist/.
//   It is not in package.json's `allowScripts`, since npm 12 would then run node-gyp for it, which needs Python.
// - Version 12 serves older Nodes, and systems that have no such addon. It is an optional dependency, whose
//   install script builds an addon for one version of Node.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, toNamespacedPath } from "node:path";
import type Database from "better-sqlite3";
import { errorCode } from "./error-code.ts";

type Open = (source: string | Buffer, options: Database.Options) => Database.Database;

/** The version of Node-API that the ready-made addons need. An older Node crashes as it loads one. */
const NODE_API_MIN = 10;
export const ADDON_FAULT_CODE = /^(MODULE_NOT_FOUND|ERR_DLOPEN_FAILED)/;
const BUILT_ADDON = "better-sqlite3/build/Release/better_sqlite3.node";

let open: Open = Number(process.versions.napi) >= NODE_API_MIN ? openReadyMade : openBuilt;
let builtAddon: object | undefined;

export const openSqlite: Open = (source, options) => open(source, options);

function openReadyMade(source: string | Buffer, options: Database.Options): Database.Database {
  const Version13 = require("better-sqlite3-13") as typeof Database;
  try {
    return new Version13(source, options);
  } catch (error) {
    if (!ADDON_FAULT_CODE.test(errorCode(error))) throw error;
    open = openBuilt;
    return open(source, options);
  }
}

/** The cast is needed because the library accepts a loaded addon, while its types allow only a path. */
function openBuilt(source: string | Buffer, options: Database.Options): Database.Database {
  builtAddon ??= loadBuiltAddon();
  const Version12 = require("better-sqlite3") as typeof Database;
  return new Version12(source, { ...options, nativeBinding: builtAddon as unknown as string });
}

/**
 * Loads the addon from the nearest node_modules folder. Node's own resolver takes longer than opening the
 * board does, so it is only the fallback for unusual installs.
 */
function loadBuiltAddon(): object {
  for (let folder = import.meta.dirname; folder !== dirname(folder); folder = dirname(folder)) {
    const file = join(folder, "node_modules", BUILT_ADDON);
    if (!existsSync(file)) continue;
    const loaded = { exports: {} };
    process.dlopen(loaded, toNamespacedPath(file));
    return loaded.exports;
  }
  return createRequire(import.meta.filename)(BUILT_ADDON) as object;
}

/** Whether an addon loads. Version 12's does not if it was built for another Node, or never built. */
export function hasAddon(): boolean {
  try {
    openSqlite(":memory:", {}).close();
    return true;
  } catch {
    return false;
  }
}

/** Returns the folder of version 12, whose install script builds its addon, or undefined if it is missing. */
export function addonPackageFolder(): string | undefined {
  try {
    return dirname(createRequire(import.meta.filename).resolve("better-sqlite3/package.json"));
  } catch {
    return undefined;
  }
}
