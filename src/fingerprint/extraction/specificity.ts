// Grades how well the errors identify their failure. The vaguer they are, the more context lines count.

import { type ErrorFinding, fullMessageOf, RANK } from "../lines/finding.ts";
import {
  countsErrors,
  givesColumn,
  givesLine,
  holdsComparison,
  isVague,
  namesOffender,
  namesOperand,
  namesSomething,
  namesWhatIsMissing,
  quotesName,
  relaysFailure,
} from "../lines/message-wording.ts";
import type { OutputLines } from "../lines/output-lines.ts";
import { markedSource } from "../lines/quoted-source.ts";
import { HUNK_HEADING } from "../readers/diffs.ts";

/** From the most specific to the least. unrelated-lines.ts says which context lines count for each. */
export type Specificity =
  /** A reader has recognised every error, so no context line counts. */
  | "recognised"
  /** The errors name their cause: `unknown option '--frob'`. */
  | "namesCause"
  /** The errors point at their cause, with marked source or with a line number and a quoted name. */
  | "pointsAtCause"
  /** The errors name what they are about, and the reason may follow: `the key 'port' is too long`. */
  | "namesSubject"
  /** The errors would fit many failures: `error: invalid settings`. */
  | "vague"
  /** The errors compare values or are a diff, and any line may be the title of the failing check. */
  | "comparison";

/**
 * An error in a log's format, such as `ERROR …` or `level=error`. The program may have carried on after it.
 */
const LOGGED = /^\W*(?:ERROR|SEVERE)\b(?!:)|\blevel"?[=:]/;
/** A script carries on after a command that was not found, so the real error may follow. */
const COMMAND_NOT_FOUND = /(?::|command) not found/;
/**
 * "line 3" refers to the tool's input, whereas `a.py:3` in a log is only the code that logged the message.
 */
const LINE_IN_WORDS = /\bline:? ?\d/i;
/** The wording of a failed assertion. */
const ASSERTS =
  /assert|\b(?:CHECK|REQUIRE|EXPECT)\w* ?\(|[=!]=(?!>)|\bexpected\b.{1,200}\b(?:got|was|actual|found)\b/i;

/** Errors count as vague unless a rule here shows them to be more specific. */
export function specificityOf(output: OutputLines, findings: ErrorFinding[]): Specificity {
  const unrecognised = findings.filter((finding) => !isRecognised(output, finding));
  if (unrecognised.length === 0) return "recognised";
  // A count such as "a.c has 2 errors" only ends a report, and makes its errors no less specific.
  const errors = unrecognised.filter((finding) => !countsErrors(fullMessageOf(finding)));
  const last = errors.at(-1);
  if (!last) return "vague";
  if (errors.some(({ start }) => HUNK_HEADING.test(output.at(start))) && isUndeclared(findings))
    return "comparison";
  const hasValues = errors.some((finding) => isComparison(finding) && !namesWhatIsMissing(finding));
  if (hasValues && !errors.some((finding) => hasLocation(finding) && namesItsCause(finding)))
    return "comparison";
  if (errors.every(namesItsCause)) return "namesCause";
  if (pointsAtCause(output, last)) return "pointsAtCause";
  // If one error points at its cause, the vaguer ones are its heading or its consequences.
  const hasCause = findings.some((finding) => pointsAtCause(output, finding));
  return hasCause || errors.every(namesItsSubject) ? "namesSubject" : "vague";
}

/** Whether no line declares an error, so that the findings are only the output's last lines or a diff. */
function isUndeclared(findings: ErrorFinding[]): boolean {
  return findings.every(({ rank }) => rank === RANK.lastLines);
}

/** Whether the error gives the very name that is at fault. */
function namesItsCause(finding: ErrorFinding): boolean {
  return isConclusive(finding) && namesOffender(fullMessageOf(finding));
}

/** Whether the error gives the name at fault, marks the source, or has both a position and a quoted name. */
function pointsAtCause(output: OutputLines, finding: ErrorFinding): boolean {
  const { category, message, evidence } = finding;
  if (!isConclusive(finding)) return false;
  if (namesOffender(fullMessageOf(finding))) return true;
  // An exception's source line may be in a helper that throws for many callers.
  if (category !== "exception" && markedSource(output, evidence)) return true;
  return hasLocation(finding) && quotesName(message) && !relaysFailure(message);
}

export function hasLocation({ category, message }: ErrorFinding): boolean {
  return category === "diagnostic" || givesLine(message);
}

/**
 * Whether the error can be taken for the whole reason. The program may have carried on after a warning, a
 * logged error or a missing command, and a comparison needs its title.
 */
function isConclusive(finding: ErrorFinding): boolean {
  const { message, rank } = finding;
  if (rank === RANK.warning) return false;
  const isOnlyLogged = LOGGED.test(message) && !LINE_IN_WORDS.test(message);
  return !isOnlyLogged && !COMMAND_NOT_FOUND.test(message) && !isComparison(finding);
}

/** Whether the error itself says what it is about, so that the lines above it are not needed for that. */
function namesItsSubject(finding: ErrorFinding): boolean {
  if (namesWhatIsMissing(finding)) return true;
  const { category, message, details } = finding;
  if (relaysFailure(fullMessageOf(finding))) return false;
  const isReport = category === "diagnostic" || details.length > 1;
  return (isReport && !isVague(fullMessageOf(finding))) || namesSomething(message) || namesOperand(message);
}

/**
 * Whether the error compares values. Warnings are excluded, because a linter's also say "should" or
 * "expected".
 */
export function isComparison(finding: ErrorFinding): boolean {
  return finding.rank !== RANK.warning && holdsComparison(finding.message, finding.details);
}

/**
 * Whether a reader knows the error's format, and it has given the test, the symbol or the location at fault.
 */
function isRecognised(output: OutputLines, finding: ErrorFinding): boolean {
  const { category, rank, subject, details, isUncaught = false } = finding;
  if (rank < RANK.diagnosed) return false;
  // Test runners for C print assertions in a compiler's format, so that editors can jump to them, but without
  // a column. The test's name is then on another line.
  const mayBeOfTest = category === "diagnostic" && ASSERTS.test(finding.message);
  if (mayBeOfTest && !output.textOf(finding.evidence.slice(0, 2)).some(givesColumn)) return false;
  // The cheaper test comes first, because a compiler may report hundreds of errors.
  const isSpecific = namesSomething(finding.message) || !isVague(fullMessageOf(finding));
  if (category === "diagnostic") return isSpecific || details.length > 0;
  // A caught exception was printed by the code that caught it, inside a report of unknown format.
  if (category === "exception") return isUncaught && (isSpecific || subject !== undefined);
  return true;
}
