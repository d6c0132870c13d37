// How a compiled copy of files knows that it is out of date.
import { type Stats, statSync } from "node:fs";
import { derivedId } from "../../core/hash.ts";
import { packageVersion } from "../../core/package.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { RULES_VERSION } from "../../fingerprint/limits.ts";
import { FILE_TIME_GRAIN_MS } from "../../work/tasks/limits.ts";

/** Changes with whatever would compile the same text differently. */
export function compilerId({ config }: Workspace, patterns = config.settings["redact.patterns"]): string {
  return derivedId(8, packageVersion(), String(RULES_VERSION), ...patterns);
}

/** Empty for a file so new that another change might not show in its times. */
export function stampOf({ ctimeMs, mtimeMs, size, ino }: Stats, compiler: string): string {
  const isNew = Math.abs(Date.now() - ctimeMs) < FILE_TIME_GRAIN_MS;
  return isNew ? "" : [compiler, ctimeMs, mtimeMs, size, ino].join();
}

/** Also empty for what cannot be looked at. */
export function stampAt(path: string, compiler: string): string {
  try {
    return stampOf(statSync(path), compiler);
  } catch {
    return "";
  }
}
