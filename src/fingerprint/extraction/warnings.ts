import { type Finding, wordsOf } from "../lines/finding.ts";
import { isTroubled } from "../lines/line-kinds.ts";
import { givesLine, namesParticular, relaysFailure } from "../lines/message-wording.ts";
import { isLocated } from "./specificity.ts";

/** Some tools name what is at fault only in a warning, and close with an error that fits any such fault. */
export function leavesCauseToWarnings(findings: Finding[]): boolean {
  const isGeneric = (finding: Finding) => !isLocated(finding) && !namesParticular(wordsOf(finding));
  return findings.every((finding) => relaysFailure(wordsOf(finding)) || isGeneric(finding));
}

export function mayGiveCause(warning: string): boolean {
  return isTroubled(warning) && (givesLine(warning) || namesParticular(warning));
}
