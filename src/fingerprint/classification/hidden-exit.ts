// Decides from the output whether a command failed, when a pipe, `;` or `||` has hidden its exit code.

import { anyOf } from "../../core/text/patterns.ts";
import { type ErrorFinding, RANK } from "../lines/finding.ts";
import { givesColumn } from "../lines/message-wording.ts";
import type { OutputLines } from "../lines/output-lines.ts";
import { fetches, printedOwnError, roleOf, searches } from "./programs.ts";
import type { ShellStep } from "./shell.ts";
import type { CommandVerdict } from "./verdicts.ts";

/**
 * The summary of a failed run, such as `2 failed` or `BUILD FAILED`. It may be all that `| tail` has left.
 */
const FAILURE_SUMMARY = anyOf(
  [
    /^\W*(?:Tests?\b.*\b)?[1-9]\d* fail(?:ed|ing)?\b|, [1-9]\d* failures?\b|^[#ℹ] fail [1-9]/,
    /^=+ .*\b[1-9]\d* (?:failed|errors?)\b|^Found [1-9]\d* errors?\b|problems? \([1-9]\d* errors?/,
    /^FAILED \(|^FAILURES!|\bBUILD FAIL(?:ED|URE)\b|^test result: FAILED|^FAIL$/,
    /^g?make(?:\[\d+\])?: \*\*\* |^npm (?:error|ERR!) |\bELIFECYCLE\b|^error: could not compile/,
    // psql prints its errors between the results of other statements.
    /^ERROR: {2}\S/,
  ],
  "m",
);
/** The summary of a run without failures, such as `12 passed`. */
const SUCCESS_SUMMARY =
  /\b\d+ pass(?:ed|ing)?\b|\b0 failures\b|\bFailed: +0\b|^OK\b|^[#ℹ] fail 0|\bBUILD SUCCESS|^\(\d+ rows?\)$/m;
/** Such a summary, or the line of a passing test, which may be all that `| head` has left. */
const SHOWS_SUCCESS = anyOf(
  [SUCCESS_SUMMARY, /^ok\s|^\s*(?:--- PASS:|PASS\b|[✓✔√] |\(pass\) )|\bPASSED\b|\.\.\. ok$/],
  "m",
);

const LAST_NUMBER = /(?<![\w.])(\d{1,3})\W{0,8}$/;
const LAST_LINE_CHARS_MAX = 200;

/** Returns "masked" if the output proves that the command failed, and otherwise "unproven". */
export function judgeOutput(
  steps: ShellStep[],
  findings: ErrorFinding[],
  output: OutputLines,
): CommandVerdict {
  const text = output.lines.join("\n");
  return (echoedFailure(steps, text) ?? provesFailure(steps, findings, output, text)) ? "masked" : "unproven";
}

/**
 * Whether output in which `judgeOutput` has found no failure also shows that the work went well to its end.
 */
export function provesSuccess(steps: ShellStep[], text: string): boolean {
  const mayLackEnd = steps.some((step) => step.program === "head" || searches(step));
  return echoedFailure(steps, text) === false || (mayLackEnd ? SUCCESS_SUMMARY : SHOWS_SUCCESS).test(text);
}

/** Whether the exit code that `make; echo $?` prints means failure. Undefined if it does not settle that. */
function echoedFailure(steps: ShellStep[], text: string): boolean | undefined {
  const [work, echo] = steps.slice(-2);
  const echoesCode = echo?.program === "echo" && echo.args.at(-1)?.includes("$?");
  if (!echoesCode || !work || roleOf(work) !== "works") return undefined;
  const code = LAST_NUMBER.exec(text.trimEnd().slice(-LAST_LINE_CHARS_MAX))?.[1];
  if (code === undefined) return undefined;
  // A zero covers only the last step. If there are other working steps, one of them may have failed.
  const isAlone = steps.every((step) => step === work || roleOf(step) !== "works");
  return code !== "0" || (isAlone ? false : undefined);
}

function provesFailure(
  steps: ShellStep[],
  findings: ErrorFinding[],
  output: OutputLines,
  text: string,
): boolean {
  const working = steps.filter((step) => roleOf(step) === "works");
  if (working.every(fetches)) return working.some((step) => printedOwnError(step, text));
  if (FAILURE_SUMMARY.test(text) || findings.some(({ rank }) => rank >= RANK.listedTest)) return true;
  // Passing tests often log the errors that they provoke, and grep prints source lines behind a file and a
  // line number. Neither gives a column, so only a diagnostic with one is surely a compiler's.
  const isFromCompiler = ({ category, rank, evidence }: ErrorFinding): boolean =>
    category === "diagnostic" && rank === RANK.diagnosed && output.textOf(evidence).some(givesColumn);
  if (SHOWS_SUCCESS.test(text)) return findings.some(isFromCompiler);
  const quotesFiles = steps.some((step, index) => searches(step) && steps[index - 1]?.operator !== "|");
  if (quotesFiles) return findings.some((finding) => isFromCompiler(finding) || finding.isUncaught);
  return findings.some(({ rank }) => rank >= RANK.stated);
}
