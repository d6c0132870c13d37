import { type Finding, RANK, wordsOf } from "../lines/finding.ts";
import {
  countsErrors,
  givesColumn,
  givesLine,
  holdsComparison,
  isVague,
  namesCulprit,
  namesOperand,
  namesSomething,
  namesWhatIsMissing,
  quotesName,
  relaysFailure,
} from "../lines/message-wording.ts";
import type { OutputLines } from "../lines/output-lines.ts";
import { markedSource } from "../lines/quoted-source.ts";
import { HUNK_HEADING } from "../readers/diffs.ts";

/** What the errors leave open, and so what the lines beside them might still tell. */
export type Specificity =
  /** The format is known from end to end. */
  | "complete"
  /** They name their cause, and only further trouble may follow. */
  | "sequel"
  /** They point at their cause, and may quote or explain it below. */
  | "details"
  /** They name their subject, and why it failed may follow. */
  | "reason"
  /** They could be said of many things. */
  | "subject"
  /** They compare values, under a title that may be any line. */
  | "title";

/** A program goes on after what it only logs or warns of, and a script after a command that failed. */
const LOGGED = /^\W*(?:ERROR|SEVERE)\b(?!:)|\blevel"?[=:]/;
const NOT_A_COMMAND = /(?::|command) not found/;
/** A log gives the line that wrote it as `a.py:3`, and only a line of the input in words. */
const LINE_IN_WORDS = /\bline:? ?\d/i;
const ASSERTS =
  /assert|\b(?:CHECK|REQUIRE|EXPECT)\w* ?\(|[=!]=(?!>)|\bexpected\b.{1,200}\b(?:got|was|actual|found)\b/i;

/** Errors are taken to be unspecific, and each exception needs a reason why they identify their failure alone. */
export function specificityOf(output: OutputLines, findings: Finding[]): Specificity {
  const unrecognised = findings.filter((finding) => !isRecognised(output, finding));
  if (unrecognised.length === 0) return "complete";
  // "a.c has 2 errors" closes a report, and makes the errors in it no less specific.
  const telling = unrecognised.filter((finding) => !countsErrors(wordsOf(finding)));
  const last = telling.at(-1);
  if (!last) return "subject";
  if (telling.some(({ start }) => HUNK_HEADING.test(output.at(start))) && isUndeclared(findings))
    return "title";
  const hasValues = telling.some((finding) => compares(finding) && !namesWhatIsMissing(finding));
  if (hasValues && !telling.some((finding) => isLocated(finding) && namesItsCause(finding))) return "title";
  if (telling.every(namesItsCause)) return "sequel";
  if (pointsAtCause(output, last)) return "details";
  // Beside an error that names its cause, vaguer ones are its heading or its consequences.
  const hasCause = findings.some((finding) => pointsAtCause(output, finding));
  return hasCause || telling.every(namesItsSubject) ? "reason" : "subject";
}

function isUndeclared(findings: Finding[]): boolean {
  return findings.every(({ rank }) => rank === RANK.lastWords);
}

/** It gives the very name that is at fault. */
function namesItsCause(finding: Finding): boolean {
  return isFinalWord(finding) && namesCulprit(wordsOf(finding));
}

/** It gives that name, or marks the source, or has a place in a file and a name that stands there. */
function pointsAtCause(output: OutputLines, finding: Finding): boolean {
  const { category, message, evidence } = finding;
  if (!isFinalWord(finding)) return false;
  if (namesCulprit(wordsOf(finding))) return true;
  // The source of an exception may be a helper that throws for many callers.
  if (category !== "exception" && markedSource(output, evidence)) return true;
  return isLocated(finding) && quotesName(message) && !relaysFailure(message);
}

export function isLocated({ category, message }: Finding): boolean {
  return category === "diagnostic" || givesLine(message);
}

function isFinalWord(finding: Finding): boolean {
  const { message, rank } = finding;
  if (rank === RANK.warning) return false;
  const isOnlyLogged = LOGGED.test(message) && !LINE_IN_WORDS.test(message);
  return !isOnlyLogged && !NOT_A_COMMAND.test(message) && !compares(finding);
}

/** Above an error stands what it is about, or else a script's remarks. This one needs no introduction. */
function namesItsSubject(finding: Finding): boolean {
  if (namesWhatIsMissing(finding)) return true;
  const { category, message, details } = finding;
  if (relaysFailure(wordsOf(finding))) return false;
  const isReport = category === "diagnostic" || details.length > 1;
  return (isReport && !isVague(wordsOf(finding))) || namesSomething(message) || namesOperand(message);
}

/** A linter's warning says what should be, too. */
export function compares(finding: Finding): boolean {
  return finding.rank !== RANK.warning && holdsComparison(finding.message, finding.details);
}

/** The format is known from end to end, and has given the test, the symbol or the place at fault. */
function isRecognised(output: OutputLines, finding: Finding): boolean {
  const { category, rank, subject, details, isUncaught = false } = finding;
  if (rank < RANK.diagnosed) return false;
  // Test runners for C and its kin imitate a compiler, for the sake of editors, but know no column.
  const mayBeOfTest = category === "diagnostic" && ASSERTS.test(finding.message);
  if (mayBeOfTest && !output.textOf(finding.evidence.slice(0, 2)).some(givesColumn)) return false;
  // The first question is the cheaper one, and a compiler may report hundreds of errors.
  const isSpecific = namesSomething(finding.message) || !isVague(wordsOf(finding));
  if (category === "diagnostic") return isSpecific || details.length > 0;
  // Whatever caught an exception has printed it in a report of its own, whose format is unknown.
  if (category === "exception") return isUncaught && (isSpecific || subject !== undefined);
  return true;
}
