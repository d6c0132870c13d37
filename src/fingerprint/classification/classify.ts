import {
  carriesOn,
  complains,
  meansNo,
  printsFiles,
  roleOf,
  runsUntilStopped,
  searches,
} from "./programs.ts";
import { refusedStep } from "./refusals.ts";
import type { Step } from "./shell.ts";
import type { Verdict } from "./verdicts.ts";

/** SIGINT and SIGPIPE, and Ctrl-C on Windows: somebody had seen enough. */
const INTERRUPTED = new Set([130, 141, 0xc000013a]);
/** The exit code of `timeout`, and SIGTERM. */
const STOPPED = new Set([124, 143]);

/** `suspect`: the exit code hides how the work ended, so the output has to tell. */
export function classify(steps: Step[], exitCode: number | undefined, text: string): Verdict | "suspect" {
  if (exitCode === undefined) return "assumed";
  if (INTERRUPTED.has(exitCode)) return "interrupted";
  if (isRefused(steps, exitCode, text)) return exitCode === 0 ? "masked" : "failed";
  if (exitCode === 0) return hidesEndOfWork(steps) ? "suspect" : "succeeded";

  const doesWork = steps.some((step) => roleOf(step) === "works");
  if (STOPPED.has(exitCode) && steps.some(runsUntilStopped)) return doesWork ? "suspect" : "interrupted";
  if (!mayBeAnAnswer(steps, exitCode, text)) return "failed";
  return doesWork ? "suspect" : "answered";
}

export function plainlySucceeded(steps: Step[], exitCode: number | undefined, output: string): boolean {
  return exitCode === 0 && classify(steps, 0, output) === "succeeded";
}

/** With exit code 0, a lone command was not refused, whatever it has printed. */
function isRefused(steps: Step[], exitCode: number, text: string): boolean {
  const mayHaveFailed = exitCode !== 0 || steps.some(({ operator }) => operator !== "&&" && operator !== "");
  return mayHaveFailed && refusedStep(steps, text) !== undefined;
}

/** The step that a failure is put down to: one that the output names, else the last that does work. */
export function culpritOf(steps: Step[], text: string): Step | undefined {
  const working = steps.filter((step) => roleOf(step) === "works");
  const named = refusedStep(steps, text) ?? steps.find((step) => complains(step, text));
  return named ?? working.at(-1) ?? steps.findLast((step) => roleOf(step) !== "arranges") ?? steps[0];
}

function hidesEndOfWork(steps: Step[]): boolean {
  const showsText = steps.some(showsStoredText);
  const loopAt = steps.findIndex(({ program }) => program === "for");
  const lastFollowedAt = steps.findLastIndex(({ operator }) => operator === ";" || operator === "||");
  return steps.some((step, index) => {
    if (roleOf(step) !== "works") return false;
    // In `make; cat old.log` nobody can tell whose errors these are, unlike in `make > new.log; cat new.log`.
    if (!step.redirected && showsText) return false;
    const isInLoop = loopAt >= 0 && loopAt < index;
    return step.operator === "|" || index <= lastFollowedAt || isInLoop || carriesOn(step);
  });
}

function showsStoredText(step: Step, index: number, steps: Step[]): boolean {
  if (steps[index - 1]?.operator === "|" || step.redirected || !printsFiles(step)) return false;
  // What a search quotes can be told from a compiler's errors, and in `cat a.sql | psql` nothing is shown.
  const next = step.operator === "|" ? steps[index + 1] : undefined;
  return !next || (!searches(step) && roleOf(next) !== "works");
}

/** Whether the exit code can be the "no" of a step that asks, which is so unless some step has complained. */
function mayBeAnAnswer(steps: Step[], exitCode: number, text: string): boolean {
  if (steps.some((step) => roleOf(step) !== "works" && complains(step, text))) return false;
  const lastList = steps.slice(steps.findLastIndex(({ operator }) => operator === ";") + 1);
  const deciding = lastList.filter((step) => step.operator !== "|" && roleOf(step) !== "arranges");
  if (text.trim() === "") return deciding.some((step) => meansNo(step, exitCode) || isProbe(step));
  // In `grep -q x file && make`, any output means that the answer was yes.
  const last = deciding.findLast((step) => roleOf(step) !== "shows" || meansNo(step, exitCode));
  return last !== undefined && meansNo(last, exitCode);
}

/** `ls dist 2>/dev/null`: whoever throws the complaint away has expected it. */
function isProbe(step: Step): boolean {
  return step.discardsErrors && roleOf(step) === "shows";
}
