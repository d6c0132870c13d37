// A fix's revision that waits for approval. `knowledge/store/versions.ts` says the same in SQL.
import type { Fix, FixVersion } from "../../../knowledge/knowledge.ts";

/** Whether a new version must be approved before it replaces this one. */
export const holdsRevisions = ({ approved, rejected, change }: Fix): boolean =>
  approved || (rejected && change !== undefined);

export const newestVersion = (fix: Fix): FixVersion => fix.revision ?? fix;

/** The fix as it would be with this version in place of its current one. */
export function atVersion(fix: Fix, version: FixVersion): Fix {
  const { host, machine, token, reports, revision, ...rest } = fix;
  return { ...rest, ...version };
}
