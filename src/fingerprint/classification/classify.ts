// Decides from the command line and the exit code whether a command failed. A non-zero code can be harmless,
// as when `grep` finds nothing, and a zero can hide a failure, as in `make | tail`.

import {
  continuesAfterErrors,
  meansNo,
  printedOwnError,
  printsFiles,
  roleOf,
  runsUntilStopped,
  searches,
} from "./programs.ts";
import { refusedStep } from "./refusals.ts";
import type { ShellStep } from "./shell.ts";
import type { CommandVerdict } from "./verdicts.ts";

/** The exit codes for SIGINT, for SIGPIPE (as under `| head`), and for Ctrl-C on Windows. */
const INTERRUPTED = new Set([130, 141, 0xc000013a]);
/** The exit codes of `timeout` and for SIGTERM, by which a server or a watcher is normally ended. */
const STOPPED = new Set([124, 143]);

/** Returns "suspect" if the exit code hides how the work ended. `judgeOutput` must then decide. */
export function classify(
  steps: ShellStep[],
  exitCode: number | undefined,
  text: string,
): CommandVerdict | "suspect" {
  if (exitCode === undefined) return "assumed";
  if (INTERRUPTED.has(exitCode)) return "interrupted";
  if (isRefused(steps, exitCode, text)) return exitCode === 0 ? "masked" : "failed";
  if (exitCode === 0) return hidesExitOfWork(steps) ? "suspect" : "succeeded";

  const doesWork = steps.some((step) => roleOf(step) === "works");
  if (STOPPED.has(exitCode) && steps.some(runsUntilStopped)) return doesWork ? "suspect" : "interrupted";
  if (!mayBeAnAnswer(steps, exitCode, text)) return "failed";
  return doesWork ? "suspect" : "answered";
}

/** Whether the command is known to have succeeded without looking for errors in its output. */
export function plainlySucceeded(steps: ShellStep[], exitCode: number | undefined, output: string): boolean {
  return exitCode === 0 && classify(steps, 0, output) === "succeeded";
}

/**
 * Whether a step was refused, as for an unknown flag. If the exit code is 0 and only `&&` joins the steps,
 * none was, whatever the output says.
 */
function isRefused(steps: ShellStep[], exitCode: number, text: string): boolean {
  const mayHaveFailed = exitCode !== 0 || steps.some(({ operator }) => operator !== "&&" && operator !== "");
  return mayHaveFailed && refusedStep(steps, text) !== undefined;
}

/** The step that a failure is attributed to: one that the output names, or else the last that does work. */
export function failedStepOf(steps: ShellStep[], text: string): ShellStep | undefined {
  const working = steps.filter((step) => roleOf(step) === "works");
  const named = refusedStep(steps, text) ?? steps.find((step) => printedOwnError(step, text));
  return named ?? working.at(-1) ?? steps.findLast((step) => roleOf(step) !== "arranges") ?? steps[0];
}

/**
 * Whether a working step's exit code is lost: in a pipe, before `;` or `||`, in a loop, or in a SQL client.
 */
function hidesExitOfWork(steps: ShellStep[]): boolean {
  const showsText = steps.some(showsStoredText);
  const loopAt = steps.findIndex(({ program }) => program === "for");
  const lastFollowedAt = steps.findLastIndex(({ operator }) => operator === ";" || operator === "||");
  return steps.some((step, index) => {
    if (roleOf(step) !== "works") return false;
    // In `make; cat old.log`, errors in the output may be the old log's, so they prove nothing. In
    // `make > new.log; cat new.log` they are make's.
    if (!step.redirected && showsText) return false;
    const isInLoop = loopAt >= 0 && loopAt < index;
    return step.operator === "|" || index <= lastFollowedAt || isInLoop || continuesAfterErrors(step);
  });
}

/** Whether a step prints a file's contents to the output, as `cat old.log` does. */
function showsStoredText(step: ShellStep, index: number, steps: ShellStep[]): boolean {
  if (steps[index - 1]?.operator === "|" || step.redirected || !printsFiles(step)) return false;
  // Two piped forms do not count: `judgeOutput` can tell the matches of `grep x a.c | head` from a compiler's
  // errors, and `cat a.sql | psql` does not print the file.
  const next = step.operator === "|" ? steps[index + 1] : undefined;
  return !next || (!searches(step) && roleOf(next) !== "works");
}

/**
 * Whether the exit code can be the "no" of a step such as `grep` or `diff`. It is not if such a step printed
 * an error of its own, like `grep: a.txt: No such file`.
 */
function mayBeAnAnswer(steps: ShellStep[], exitCode: number, text: string): boolean {
  if (steps.some((step) => roleOf(step) !== "works" && printedOwnError(step, text))) return false;
  const lastList = steps.slice(steps.findLastIndex(({ operator }) => operator === ";") + 1);
  const deciding = lastList.filter((step) => step.operator !== "|" && roleOf(step) !== "arranges");
  if (text.trim() === "") return deciding.some((step) => meansNo(step, exitCode) || isProbe(step));
  // In `grep -q x file && make`, any output means that the answer was yes.
  const last = deciding.findLast((step) => roleOf(step) !== "shows" || meansNo(step, exitCode));
  return last !== undefined && meansNo(last, exitCode);
}

/**
 * A command such as `ls dist 2>/dev/null` only tests for something: whoever discards the error expects it.
 */
function isProbe(step: ShellStep): boolean {
  return step.discardsErrors && roleOf(step) === "shows";
}
