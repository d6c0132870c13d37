// Whether a line ran the command that failed, and whether that can be seen to have passed.
import { plainText } from "../../failure/terminal.ts";
import type { Failure } from "../../failure/types.ts";
import { type FailingRun, filterOf, pipeAfter } from "./failing-run.ts";
import type { LineStep } from "./line.ts";
import { showsTestsPassing } from "./passing-tests.ts";

export interface Ended {
  command: string;
  steps: LineStep[];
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

/** For a line that has shown no failure: the step that proves this one gone, if any. */
export function passingStep(raw: Ended, run: FailingRun, failure: Failure): LineStep | undefined {
  const { command, steps, exitCode = 0 } = raw;
  if (IN_BACKGROUND.test(command) || exitCode > ANSWER_EXIT_CODE_MAX) return undefined;
  const ended = { ...raw, output: plainText(raw.output) };
  const hasPassed = (step: LineStep): boolean =>
    steps[steps.indexOf(step) - 1]?.operator !== "||" &&
    (exitTells(ended, step) || echoesZero(ended, step) || wouldHaveShown(ended, step, run, failure));

  const repeated = run.keys.map((key) => steps.findLast((step) => step.key === key));
  if (repeated.every((step) => step && hasPassed(step))) return repeated.at(-1);
  const other = steps.findLast(({ doesWork }) => doesWork);
  if (other?.folder !== run.folder || run.keys.includes(other.key) || failure.category !== "test")
    return undefined;
  const isWholeSuite = other.key === run.suite && hasPassed(other) && CLOSES_WELL.test(ended.output);
  return isWholeSuite || showsTestsPassing(failure, other.args, ended.output) ? other : undefined;
}

function exitTells({ steps, exitCode }: Ended, step: LineStep): boolean {
  return (
    exitCode === 0 &&
    steps.slice(steps.indexOf(step)).every(({ operator }) => operator === "&&" || operator === "")
  );
}

/** As in `make > log; echo "exit $?"`. */
function echoesZero({ steps, output }: Ended, step: LineStep): boolean {
  const next = step.operator === ";" ? steps[steps.indexOf(step) + 1] : undefined;
  const echoed = next?.program === "echo" ? next.args.join(" ") : "";
  return echoed.includes("$?") && output.split("\n").includes(echoed.replace("$?", "0"));
}

function wouldHaveShown(
  { steps, output }: Ended,
  step: LineStep,
  run: FailingRun,
  failure: Failure,
): boolean {
  const isSilentFailure = failure.category === "exit";
  if (isSilentFailure || step.redirected || step.discardsErrors || output.includes(failure.headline))
    return false;
  const lines = output.trimEnd().split("\n").length;
  const [isAsBefore, closesWell] = [filterOf(steps, step) === run.filter, CLOSES_WELL.test(output)];
  return pipeAfter(steps, step).every(({ program, args, redirected }) => {
    if (redirected) return false;
    const kept = Number(/\d+/.exec(args.join(" "))?.[0] ?? CUT_LINES_DEFAULT);
    const hasCutNothing = CUTS_LINES.test(program) && !args.includes("-c") && lines < kept;
    // Errors come last. Any other filter may hide a new one, unless it lets the runner's verdict through.
    const keepsVerdict = program === "tail" ? isAsBefore || closesWell : isAsBefore && closesWell;
    return PASSES_ALL_ON.test(program) || hasCutNothing || keepsVerdict;
  });
}
