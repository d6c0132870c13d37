import { type Finding, RANK, wordsOf } from "./finding.ts";
import { isVague, namesSomething, namesWhatIsMissing } from "./vocabulary.ts";

/** Which lines beside an error might tell it from another: none, all but the plain remarks above it, or all. */
export type Doubt = "none" | "sequel" | "everything";

/** It quotes values, and the same values turn up in many tests. */
const COMPARES = /assert|expect|\bequal|\bactual\b|\bgot\b|\bshould\b|\bwant|==/i;

/** Doubt is the rule, and each exception needs a reason why the errors identify their failure alone. */
export function doubtAbout(findings: Finding[]): Doubt {
  const unrecognised = findings.filter((finding) => !isRecognised(finding));
  if (unrecognised.length === 0) return "none";
  return unrecognised.every(namesItsSubject) ? "sequel" : "everything";
}

/** Above an error stands what it is about, or else a script's remarks. This one needs no introduction. */
function namesItsSubject(finding: Finding): boolean {
  if (namesWhatIsMissing(finding)) return true;
  const words = wordsOf(finding);
  const isLocated = finding.category === "diagnostic" && !isVague(words);
  return (isLocated || namesSomething(finding.message)) && !COMPARES.test(words);
}

/** The format is known from end to end, and has given the test, the symbol or the place at fault. */
function isRecognised(finding: Finding): boolean {
  const { category, rank, subject, details, isUncaught = false } = finding;
  if (rank < RANK.diagnosed) return false;
  // The first question is the cheaper one, and a compiler may report hundreds of errors.
  const isSpecific = namesSomething(finding.message) || !isVague(wordsOf(finding));
  if (category === "diagnostic") return isSpecific || details.length > 0;
  // Whatever caught an exception has printed it in a report of its own, whose format is unknown.
  if (category === "exception") return isUncaught && (isSpecific || subject !== undefined);
  return true;
}
