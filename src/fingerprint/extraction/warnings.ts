import { type ErrorFinding, fullMessageOf } from "../lines/finding.ts";
import { hasErrorWords } from "../lines/line-kinds.ts";
import { givesLine, namesAnySubject, relaysFailure } from "../lines/message-wording.ts";
import { hasLocation } from "./specificity.ts";

/**
 * Whether the errors are so generic that a warning may hold the cause. Some tools name the missing file only
 * in a warning, and end with an error such as "Some targets don't exist".
 */
export function leavesCauseToWarnings(findings: ErrorFinding[]): boolean {
  const isGeneric = (finding: ErrorFinding) =>
    !hasLocation(finding) && !namesAnySubject(fullMessageOf(finding));
  return findings.every((finding) => relaysFailure(fullMessageOf(finding)) || isGeneric(finding));
}

/** Whether a warning could be that cause: it has an error word, and gives a line or a name. */
export function mayGiveCause(warning: string): boolean {
  return hasErrorWords(warning) && (givesLine(warning) || namesAnySubject(warning));
}
