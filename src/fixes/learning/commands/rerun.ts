// Decides whether a shell line reran a failed command, and whether that visibly passed. The exit code alone
// is not enough, since a pipe or `|| true` hides it.

import { plainText } from "../../../core/text/terminal.ts";
import { IN_BACKGROUND } from "../../../fingerprint/classification/shell.ts";
import type { Failure } from "../../../fingerprint/types.ts";
import { type FailingRun, hashOfPackage, hashOfPipe, pipeAfter, repeatingStep } from "./failing-run.ts";
import { chosenNames, showsTestsPassing } from "./passing-tests.ts";
import type { LineStep } from "./shell-line.ts";

export interface FinishedLine {
  command: string;
  steps: LineStep[];
  output: string;
  /** Undefined if the host does not report it. */
  exitCode: number | undefined;
}

const PASSES_ALL_ON = /^(?:cat|tee)$/;
const CUTS_LINES = /^(?:head|tail)$/;
const CUT_LINES_DEFAULT = 10;
const SUCCESS_SUMMARY =
  /\b[1-9]\d* pass(?:ed|ing)?\b|\b0 (?:failures|errors|issues)\b|^OK\b|^ok\s|^[#ℹ] fail 0|\bBUILD SUCCESS/m;
/**
 * A higher exit code is taken to mean that a signal or a timeout ended the line. 1 may be a mere answer, as
 * from a `grep` at the end of a pipe.
 */
const ANSWER_EXIT_CODE_MAX = 1;

/**
 * The step that proves that the failure is gone, if there is one. Call it only for a line that showed no
 * failure.
 */
export function passingStep(ended: FinishedLine, run: FailingRun, failure: Failure): LineStep | undefined {
  const { steps } = ended;
  const passed = (step: LineStep | undefined): boolean =>
    step !== undefined && hasPassed(ended, step, run, failure);
  const repeated = run.keys.map((key) => steps.findLast((step) => step.key === key));
  if (repeated.every(passed)) return repeated.at(-1);
  const fixing = run.keys.length === 1 ? repeatingStep(steps, run) : undefined;
  if (passed(fixing)) return fixing;
  if (!hasEnded(ended)) return undefined;

  const other = steps.findLast(({ doesWork }) => doesWork);
  if (other?.folder !== run.folder || run.keys.includes(other.key)) return undefined;
  if (other.suite === run.suite && passed(other) && choosesFailedPackages(other, run, failure)) return other;
  if (failure.category !== "test") return undefined;
  const output = plainText(ended.output);
  const isWholeSuite = other.key === run.suite && passed(other) && SUCCESS_SUMMARY.test(output);
  return isWholeSuite || showsTestsPassing(failure, other.args, output) ? other : undefined;
}

/** Whether this step visibly passed. Call it only for a line that showed no failure. */
export function hasPassed(raw: FinishedLine, step: LineStep, run: FailingRun, failure: Failure): boolean {
  if (!hasEnded(raw) || raw.steps[raw.steps.indexOf(step) - 1]?.operator === "||") return false;
  const ended = { ...raw, output: plainText(raw.output) };
  return (
    exitCodeProvesPass(ended, step) || echoesZero(ended, step) || wouldHaveShown(ended, step, run, failure)
  );
}

function hasEnded({ command, exitCode = 0 }: FinishedLine): boolean {
  return !IN_BACKGROUND.test(command) && exitCode <= ANSWER_EXIT_CODE_MAX;
}

/**
 * Whether a narrower run selects every package that failed, as `pnpm --filter web test` does after `pnpm
 * test` failed in `web`.
 */
function choosesFailedPackages({ args }: LineStep, { packages }: FailingRun, { excerpt }: Failure): boolean {
  const chosen = chosenNames(args);
  if (packages.length > 0) return packages.every((failed) => chosen.map(hashOfPackage).includes(failed));
  return chosen.some((name) => excerpt.includes(`/${name.replace(/^.*\//, "")}/`));
}

function exitCodeProvesPass({ steps, exitCode }: FinishedLine, step: LineStep): boolean {
  return (
    exitCode === 0 &&
    steps.slice(steps.indexOf(step)).every(({ operator }) => operator === "&&" || operator === "")
  );
}

/** Whether the next step printed this one's exit code as 0, as in `make > log; echo "exit $?"`. */
function echoesZero({ steps, output }: FinishedLine, step: LineStep): boolean {
  const next = step.operator === ";" ? steps[steps.indexOf(step) + 1] : undefined;
  const echoed = next?.program === "echo" ? next.args.join(" ") : "";
  return echoed.includes("$?") && output.split("\n").includes(echoed.replace("$?", "0"));
}

/**
 * Whether the error would have been in the output had the step failed again, so that its absence proves a
 * pass.
 */
function wouldHaveShown(
  { steps, output }: FinishedLine,
  step: LineStep,
  run: FailingRun,
  failure: Failure,
): boolean {
  const isSilentFailure = failure.category === "exit";
  if (isSilentFailure || step.redirected || step.discardsErrors || output.includes(failure.headline))
    return false;
  const lines = output.trimEnd().split("\n").length;
  const [isAsBefore, showsSuccess] = [hashOfPipe(steps, step) === run.filter, SUCCESS_SUMMARY.test(output)];
  return pipeAfter(steps, step).every(({ program, args, redirected }) => {
    if (redirected) return false;
    const kept = Number(/\d+/.exec(args.join(" "))?.[0] ?? CUT_LINES_DEFAULT);
    const hasCutNothing = CUTS_LINES.test(program) && !args.includes("-c") && lines < kept;
    // Errors come last, so `tail` is trusted if it showed the error before or shows a summary of success now.
    // Any other filter could hide a new error, and needs both.
    const keepsVerdict = program === "tail" ? isAsBefore || showsSuccess : isAsBefore && showsSuccess;
    return PASSES_ALL_ON.test(program) || hasCutNothing || keepsVerdict;
  });
}
