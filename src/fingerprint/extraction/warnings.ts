import { type Finding, wordsOf } from "../lines/finding.ts";
import { givesLine, namesParticular, relaysFailure } from "../lines/vocabulary.ts";
import { isTroubled } from "../readers/tone.ts";
import { isLocated } from "./specificity.ts";

/** Some tools name what is at fault only in a warning, and close with an error that fits any such fault. */
export function leavesCauseToWarnings(findings: Finding[]): boolean {
  const isGeneric = (finding: Finding) => !isLocated(finding) && !namesParticular(wordsOf(finding));
  return findings.every((finding) => relaysFailure(wordsOf(finding)) || isGeneric(finding));
}

export function mayGiveCause(warning: string): boolean {
  return isTroubled(warning) && (givesLine(warning) || namesParticular(warning));
}
