import { type Finding, RANK } from "../extraction/finding.ts";
import { carriesOn, printsFiles, roleOf } from "./programs.ts";
import type { Step } from "./shell.ts";
import type { Verdict } from "./verdicts.ts";

/** SIGINT and SIGPIPE, and Ctrl-C on Windows: somebody had seen enough. */
const INTERRUPTED = new Set([130, 141, 0xc000013a]);

const COUNTS_FAILED_TESTS =
  /^\W*(?:Tests?\b.*\b)?[1-9]\d* (?:failed|failing)\b|, [1-9]\d* failures?\b|^# fail [1-9]/m;
const COUNTS_PASSES = /\b\d+ pass(?:ed|ing)\b|\b0 failures\b|^OK\b|^# fail 0|\bBUILD SUCCESS/m;

/** `suspect`: the exit code hides how the work ended, so the output has to tell. */
export function classify(steps: Step[], exitCode: number | undefined, text: string): Verdict | "suspect" {
  if (exitCode === undefined) return "assumed";
  if (INTERRUPTED.has(exitCode)) return "interrupted";
  if (exitCode === 0) return steps.some(hidesItsEnd) ? "suspect" : "succeeded";
  if (exitCode !== 1 || !mayBeAnAnswer(steps, text)) return "failed";
  return steps.some((step) => roleOf(step) === "works") ? "suspect" : "answered";
}

/** Whether the output of a suspect command shows that it failed. */
export function judgeOutput(findings: Finding[], text: string): Verdict {
  return provesFailure(findings, text) ? "masked" : "unproven";
}

function provesFailure(findings: Finding[], text: string): boolean {
  if (COUNTS_FAILED_TESTS.test(text) || findings.some(({ rank }) => rank >= RANK.listedTest)) return true;
  // Tests that pass often print the errors that they provoke, though never a compiler's.
  if (COUNTS_PASSES.test(text)) {
    return findings.some(({ category, rank }) => category === "diagnostic" && rank === RANK.diagnosed);
  }
  return findings.some(({ rank }) => rank >= RANK.stated);
}

/** The step that a failure is put down to: one that the output names, else the last that does work. */
export function culpritOf(steps: Step[], text: string): Step | undefined {
  const working = steps.filter((step) => roleOf(step) === "works");
  const named = steps.find((step) => complains(step, text));
  return named ?? working.at(-1) ?? steps.findLast((step) => roleOf(step) !== "arranges") ?? steps[0];
}

function hidesItsEnd(step: Step, index: number, steps: Step[]): boolean {
  if (roleOf(step) !== "works") return false;
  // In `make; cat old.log` nobody can tell whose errors these are, unlike in `make > new.log; cat new.log`.
  if (!step.redirected && steps.some(showsStoredText)) return false;
  return carriesOn(step) || steps.slice(index).some(({ operator }) => operator !== "&&" && operator !== "");
}

function showsStoredText(step: Step, index: number, steps: Step[]): boolean {
  const isFilter = steps[index - 1]?.operator === "|" || step.operator === "|" || step.redirected;
  return !isFilter && printsFiles(step);
}

/** Whether exit code 1 can be the "no" of a step that asks, which is so unless some step has complained. */
function mayBeAnAnswer(steps: Step[], text: string): boolean {
  if (steps.some((step) => roleOf(step) !== "works" && complains(step, text))) return false;
  const lastList = steps.slice(steps.findLastIndex(({ operator }) => operator === ";") + 1);
  const deciding = lastList.filter((step) => step.operator !== "|" && roleOf(step) !== "arranges");
  const asking = deciding.some((step) => roleOf(step) === "asks");
  // In `grep -q x file && make`, any output means that the answer was yes.
  const last = deciding.findLast((step) => roleOf(step) !== "shows");
  return asking && (text.trim() === "" || (last !== undefined && roleOf(last) === "asks"));
}

function complains({ program }: Step, text: string): boolean {
  return (
    text.startsWith(`${program}: `) || text.includes(`\n${program}: `) || text.includes(`: ${program}: `)
  );
}
