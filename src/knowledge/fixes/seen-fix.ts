// Checks that a fix is as a person saw it. An operation does so on the board's copy before it asks, and the
// knowledge base does so again in the transaction that stores the verdict.

import { digestOf } from "../../core/hash.ts";
import { requireSeen } from "../../core/operations/seen.ts";
import type { Fix } from "../model/fixes.ts";

/** Changes with any verdict on the fix, any new version, and its becoming global. Votes leave it as it is. */
export const fixDigest = ({ versionId, approved, rejected, revision, global }: Fix): string =>
  digestOf(versionId, approved, rejected, revision?.versionId, global);

export function requireSeenFix(seen: string | undefined, id: string, fix: Fix | undefined): void {
  requireSeen(seen, fix ? fixDigest(fix) : "", `Fix ${id}`, fix ? describeVerdict(fix) : "It is gone.");
}

export function describeVerdict({ version, approved, rejected, revision, global }: Fix): string {
  const verdict = (approved && "approved") || (rejected && "rejected") || "not reviewed";
  const waiting = revision ? `, and version ${revision.version} waits` : "";
  return `Version ${version} is ${verdict}${global ? " and global" : ""}${waiting}.`;
}
