import { anyOf } from "../../core/text/patterns.ts";
import { type Finding, RANK } from "../lines/finding.ts";
import { givesColumn } from "../lines/message-wording.ts";
import type { OutputLines } from "../lines/output-lines.ts";
import { complains, fetches, roleOf, searches } from "./programs.ts";
import type { Step } from "./shell.ts";
import type { Verdict } from "./verdicts.ts";

/** The summary of a run that failed, which may be all that `| tail` has left. */
const CLOSES_WITH_FAILURE = anyOf(
  [
    /^\W*(?:Tests?\b.*\b)?[1-9]\d* fail(?:ed|ing)?\b|, [1-9]\d* failures?\b|^[#ℹ] fail [1-9]/,
    /^=+ .*\b[1-9]\d* (?:failed|errors?)\b|^Found [1-9]\d* errors?\b|problems? \([1-9]\d* errors?/,
    /^FAILED \(|^FAILURES!|\bBUILD FAIL(?:ED|URE)\b|^test result: FAILED|^FAIL$/,
    /^g?make(?:\[\d+\])?: \*\*\* |^npm (?:error|ERR!) |\bELIFECYCLE\b|^error: could not compile/,
    /^ERROR: {2}\S/, // PostgreSQL's, between the results of other statements
  ],
  "m",
);
/** A runner's summary of success, or a test that has passed, which may be all that `| head` has left. */
const SHOWS_SUCCESS = anyOf(
  [
    /\b\d+ pass(?:ed|ing)?\b|\b0 failures\b|\bFailed: +0\b|^OK\b|^[#ℹ] fail 0|\bBUILD SUCCESS|^\(\d+ rows?\)$/,
    /^ok\s|^\s*(?:--- PASS:|PASS\b|[✓✔√] |\(pass\) )|\bPASSED\b|\.\.\. ok$/,
  ],
  "m",
);

const LAST_NUMBER = /(?<![\w.])(\d{1,3})\W{0,8}$/;
const LAST_LINE_CHARS_MAX = 200;

/** Judges a command whose exit code hides how its work ended. */
export function judgeOutput(steps: Step[], findings: Finding[], output: OutputLines): Verdict {
  const text = output.lines.join("\n");
  return (echoedFailure(steps, text) ?? provesFailure(steps, findings, output, text)) ? "masked" : "unproven";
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

function provesFailure(steps: Step[], findings: Finding[], output: OutputLines, text: string): boolean {
  const working = steps.filter((step) => roleOf(step) === "works");
  if (working.every(fetches)) return working.some((step) => complains(step, text));
  if (CLOSES_WITH_FAILURE.test(text) || findings.some(({ rank }) => rank >= RANK.listedTest)) return true;
  // Tests that pass often log the errors that they provoke, and a search quotes any line of source behind its
  // number. Neither gives a column, as a compiler does.
  const isCompilers = ({ category, rank, evidence }: Finding): boolean =>
    category === "diagnostic" && rank === RANK.diagnosed && output.textOf(evidence).some(givesColumn);
  if (SHOWS_SUCCESS.test(text)) return findings.some(isCompilers);
  const quotesFiles = steps.some((step, index) => searches(step) && steps[index - 1]?.operator !== "|");
  if (quotesFiles) return findings.some((finding) => isCompilers(finding) || finding.isUncaught);
  return findings.some(({ rank }) => rank >= RANK.stated);
}
