// A person's decision applies to what that person saw. A result that shows something to decide on has its
// `digest`. The deciding operation takes that as `seen`, or remembers it across its own prompt, and compares
// it again under the lock that it writes with.
import * as z from "zod/mini";
import { WaysignError } from "../errors.ts";
import { DIGEST_DIGITS } from "../hash.ts";
import { patternField } from "./fields.ts";

export const seenField = z.optional(
  patternField(
    "Only if it still has this digest, as --json showed it",
    new RegExp(`^[0-9a-f]{${DIGEST_DIGITS}}$`),
    `a digest of ${DIGEST_DIGITS} hex digits`,
    String,
  ),
);

/** The refusal of a decision on something that has changed. `now` is a sentence on its present state. */
export function changedSinceSeen(subject: string, now = ""): WaysignError {
  return new WaysignError("changed", {
    message: `${subject} has changed since you saw it. ${now}`.trim(),
    next: "Nothing was done. Look at it as it is now, and decide again.",
  });
}

/** Throws if the caller has said what it saw, and that is not what is there now. */
export function requireSeen(seen: string | undefined, digest: string, subject: string, now?: string): void {
  if (seen !== undefined && seen !== digest) throw changedSinceSeen(subject, now);
}
