// The stamps by which the caches of pitfalls, playbooks and the library tell that they are out of date.
import { join } from "node:path";
import { stampAt } from "../../core/files/stamps.ts";
import { derivedId } from "../../core/hash.ts";
import { packageVersion } from "../../core/package.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { RULES_VERSION } from "../../fingerprint/limits.ts";

/**
 * A hash of everything besides a file's text that affects how it compiles: waysign's version, the
 * fingerprinting rules and the redaction patterns. A change to any of them invalidates every cache entry.
 */
export function compilerId({ config }: Workspace, patterns = config.settings["redact.patterns"]): string {
  return derivedId(8, packageVersion(), String(RULES_VERSION), ...patterns);
}

/** One stamp for several files in a folder. It also changes when one is added, removed or renamed. */
export function stampOfFiles(folder: string, names: readonly string[], compiler: string): string {
  const stamps = names.map((name) => stampAt(join(folder, name), compiler));
  return stamps.includes("") ? "" : derivedId(32, compiler, ...names, ...stamps);
}
