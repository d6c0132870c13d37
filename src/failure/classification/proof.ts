import { type Finding, RANK } from "../extraction/finding.ts";
import { anyOf } from "../extraction/page.ts";
import { complains, fetches, roleOf } from "./programs.ts";
import type { Step } from "./shell.ts";
import type { Verdict } from "./verdicts.ts";

/** The summary of a run that failed, which may be all that `| tail` has left. */
const CLOSES_WITH_FAILURE = anyOf(
  [
    /^\W*(?:Tests?\b.*\b)?[1-9]\d* (?:failed|failing)\b|, [1-9]\d* failures?\b|^[#ℹ] fail [1-9]/,
    /^=+ .*\b[1-9]\d* (?:failed|errors?)\b|^Found [1-9]\d* errors?\b|problems? \([1-9]\d* errors?/,
    /^FAILED \(|^FAILURES!|\bBUILD FAIL(?:ED|URE)\b|^test result: FAILED|^FAIL$/,
    /^g?make(?:\[\d+\])?: \*\*\* |^npm (?:error|ERR!) |\bELIFECYCLE\b|^error: could not compile/,
    /^ERROR: {2}\S/, // PostgreSQL's, between the results of other statements
  ],
  "m",
);
const CLOSES_WITH_SUCCESS =
  /\b\d+ pass(?:ed|ing)\b|\b0 failures\b|^OK\b|^ok {2,}\t|^[#ℹ] fail 0|\bBUILD SUCCESS|^\(\d+ rows?\)$/m;

const LAST_NUMBER = /(?<![\w.])(\d{1,3})\W{0,8}$/;
const LAST_LINE_CHARS_MAX = 200;

/** Judges a command whose exit code hides how its work ended. */
export function judgeOutput(steps: Step[], findings: Finding[], text: string): Verdict {
  return (echoedFailure(steps, text) ?? provesFailure(steps, findings, text)) ? "masked" : "unproven";
}

/** In `make; echo $?` the output ends with the exit code that was hidden. */
function echoedFailure(steps: Step[], text: string): boolean | undefined {
  const [work, echo] = steps.slice(-2);
  const echoesCode = echo?.program === "echo" && echo.args.at(-1)?.includes("$?");
  if (!echoesCode || !work || roleOf(work) !== "works") return undefined;
  const code = LAST_NUMBER.exec(text.trimEnd().slice(-LAST_LINE_CHARS_MAX))?.[1];
  if (code === undefined) return undefined;
  // A zero speaks only for the last step, and an earlier one may have failed.
  const isAlone = steps.every((step) => step === work || roleOf(step) !== "works");
  return code !== "0" || (isAlone ? false : undefined);
}

function provesFailure(steps: Step[], findings: Finding[], text: string): boolean {
  const working = steps.filter((step) => roleOf(step) === "works");
  if (working.every(fetches)) return working.some((step) => complains(step, text));
  if (CLOSES_WITH_FAILURE.test(text) || findings.some(({ rank }) => rank >= RANK.listedTest)) return true;
  // Tests that pass often print the errors that they provoke, though never a compiler's.
  if (CLOSES_WITH_SUCCESS.test(text)) {
    return findings.some(({ category, rank }) => category === "diagnostic" && rank === RANK.diagnosed);
  }
  return findings.some(({ rank }) => rank >= RANK.stated);
}
