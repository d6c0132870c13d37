// Whether a line ran the command that failed, and whether that can be seen to have passed.
import { plainText } from "../../failure/terminal.ts";
import type { Failure } from "../../failure/types.ts";
import { hashOf, type LineStep } from "./line.ts";
import { showsTestsPassing } from "./passing-tests.ts";

/** One way in which a failure was brought about. It holds hashes, and no text. */
export interface FailingRun {
  /** Every step that may have been the one to fail. */
  keys: string[];
  /** The other steps of its line, which are no news in a rerun. */
  others: string[];
  folder: string;
  variables: string;
  launchers: string;
  /** The pipe through which the error was seen. */
  filter: string;
}

export interface Ending {
  output: string;
  /** Undefined where the host does not tell. */
  exitCode: number | undefined;
}

const IN_BACKGROUND = /(?<![&>|])&(?![&>])/;
const PASSES_ALL_ON = /^(?:cat|tee)$/;
const CUTS_LINES = /^(?:head|tail)$/;
const CUT_LINES_DEFAULT = 10;
const CLOSES_WELL =
  /\b[1-9]\d* pass(?:ed|ing)\b|\b0 (?:failures|errors)\b|^OK\b|^[#ℹ] fail 0|\bBUILD SUCCESS/m;
/** Beyond it, a signal or a timeout has ended the command. */
const ANSWER_EXIT_CODE_MAX = 1;

/** Undefined for a line that does no work in this worktree. */
export function failingRunOf(steps: readonly LineStep[]): FailingRun | undefined {
  const last = steps.findLast(({ doesWork }) => doesWork);
  if (last?.folder === undefined) return undefined;
  // In `npm ci && npm test` a later `npm test` is the rerun, unlike in `npm run lint && npm test`.
  const keys = steps
    .filter((step) => step === last || (step.doesWork && step.effect === "none"))
    .map(({ key }) => key);
  const { folder, variables, launchers } = last;
  const others = steps.map(({ key }) => key).filter((key) => !keys.includes(key));
  return { keys, others, folder, variables, launchers, filter: filterOf(steps, last) };
}

export function repeatingStep(steps: readonly LineStep[], { keys }: FailingRun): LineStep | undefined {
  return steps.findLast(({ key }) => key === keys.at(-1));
}

/** For a line that has shown no failure: the step that proves this one gone, if any. */
export function passingStep(
  command: string,
  steps: readonly LineStep[],
  ending: Ending,
  run: FailingRun,
  failure: Failure,
): LineStep | undefined {
  if (IN_BACKGROUND.test(command) || (ending.exitCode ?? 0) > ANSWER_EXIT_CODE_MAX) return undefined;
  const hasPassed = (step: LineStep): boolean =>
    steps[steps.indexOf(step) - 1]?.operator !== "||" &&
    (exitTells(steps, step, ending) || wouldHaveShown(steps, step, plainText(ending.output), run, failure));

  const repeated = run.keys.map((key) => steps.findLast((step) => step.key === key));
  if (repeated.every((step) => step && hasPassed(step))) return repeated.at(-1);
  const narrower = steps.findLast(({ doesWork }) => doesWork);
  const isNarrower = narrower?.folder === run.folder && narrower.key !== run.keys.at(-1);
  return isNarrower && showsTestsPassing(failure, narrower.args, plainText(ending.output))
    ? narrower
    : undefined;
}

function exitTells(steps: readonly LineStep[], step: LineStep, { exitCode }: Ending): boolean {
  return (
    exitCode === 0 &&
    steps.slice(steps.indexOf(step)).every(({ operator }) => operator === "&&" || operator === "")
  );
}

function wouldHaveShown(
  steps: readonly LineStep[],
  step: LineStep,
  output: string,
  run: FailingRun,
  failure: Failure,
): boolean {
  const isSilentFailure = failure.category === "exit";
  if (isSilentFailure || step.redirected || step.discardsErrors || output.includes(failure.headline))
    return false;
  const lines = output.trimEnd().split("\n").length;
  const isHarmless = ({ program, args, redirected }: LineStep): boolean => {
    const kept = Number(/\d+/.exec(args.join(" "))?.[0] ?? CUT_LINES_DEFAULT);
    const hasCutNothing = CUTS_LINES.test(program) && !args.includes("-c") && lines < kept;
    return (
      !redirected &&
      (PASSES_ALL_ON.test(program) || hasCutNothing || (program === "tail" && CLOSES_WELL.test(output)))
    );
  };
  return pipeAfter(steps, step).every(isHarmless) || filterOf(steps, step) === run.filter;
}

function pipeAfter(steps: readonly LineStep[], step: LineStep): LineStep[] {
  const rest = steps.slice(steps.indexOf(step));
  return rest.slice(1, rest.findIndex(({ operator }) => operator !== "|") + 1);
}

function filterOf(steps: readonly LineStep[], step: LineStep): string {
  return hashOf(pipeAfter(steps, step).flatMap(({ words }) => words));
}
