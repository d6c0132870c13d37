// A stamp is a string that changes whenever a file does. A cache compares stamps to find out, without
// reading the file, whether its entry is out of date. The empty stamp means "unknown" and matches nothing.
import { type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { derivedId } from "../../core/hash.ts";
import { packageVersion } from "../../core/package.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { RULES_VERSION } from "../../fingerprint/limits.ts";
import { FILE_TIME_GRAIN_MS } from "../../work/tasks/limits.ts";

/**
 * A hash of everything besides a file's text that affects how it compiles: waysign's version, the
 * fingerprinting rules and the redaction patterns. A change to any of them invalidates every cache entry.
 */
export function compilerId({ config }: Workspace, patterns = config.settings["redact.patterns"]): string {
  return derivedId(8, packageVersion(), String(RULES_VERSION), ...patterns);
}

/**
 * A file that has only just changed gets the empty stamp. Some file systems keep coarse timestamps, so a
 * second change within the same tick might leave them as they are.
 */
export function stampOf({ ctimeMs, mtimeMs, size, ino }: Stats, compiler: string): string {
  const isNew = Math.abs(Date.now() - ctimeMs) < FILE_TIME_GRAIN_MS;
  return isNew ? "" : [compiler, ctimeMs, mtimeMs, size, ino].join();
}

/** The stamp of a file or folder. It is empty if the path is missing or cannot be read. */
export function stampAt(path: string, compiler: string): string {
  try {
    return stampOf(statSync(path), compiler);
  } catch {
    return "";
  }
}

/** One stamp for several files in a folder. It also changes when one is added, removed or renamed. */
export function stampOfFiles(folder: string, names: readonly string[], compiler: string): string {
  const stamps = names.map((name) => stampAt(join(folder, name), compiler));
  return stamps.includes("") ? "" : derivedId(32, compiler, ...names, ...stamps);
}

export const isSameStamp = (current: string, saved: string): boolean => current !== "" && current === saved;
