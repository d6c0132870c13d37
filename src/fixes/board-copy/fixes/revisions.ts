// Rules for a revision that waits for approval. The knowledge base has the same rules in SQL, in
// src/knowledge/fixes/current-version.ts.
import type { Fix, FixVersion } from "../../../knowledge/model/fixes.ts";

/**
 * Whether a new version must be approved before it replaces the current one: if that is approved, or is a
 * rejected change that a new text would bring back.
 */
export const revisionsNeedApproval = ({ approved, rejected, change }: Fix): boolean =>
  approved || (rejected && change !== undefined);

export const newestVersion = (fix: Fix): FixVersion => fix.revision ?? fix;

/** The fix as it would be with this version in place of its current one. */
export function atVersion(fix: Fix, version: FixVersion): Fix {
  const { host, machine, token, reports, revision, ...rest } = fix;
  return { ...rest, ...version };
}
