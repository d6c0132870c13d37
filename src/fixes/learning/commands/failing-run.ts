// Works out which step of a shell line such as `npm run build && npm test` failed, and records how it was
// run, so that a later rerun can be recognised.

import { COMMAND_CHARS_MAX } from "../../../core/limits.ts";
import { clip } from "../../../core/text/text.ts";
import { printedOwnError, searches } from "../../../fingerprint/classification/programs.ts";
import { refusedStep } from "../../../fingerprint/classification/refusals.ts";
import type { Failure } from "../../../fingerprint/types.ts";
import { isFixer, runsTests } from "./effects.ts";
import { hashOf, type LineStep } from "./shell-line.ts";

/** One command line that produced a failure. Episodes store this as JSON. */
export interface FailingRun extends Pick<LineStep, "suite" | "manner"> {
  /** The step's `check` key. Absent if the step is itself the fixing variant, such as `lint:fix`. */
  check?: string;
  /** True if the output was piped through a search such as `grep`, which may have dropped any line. */
  wasSearched: boolean;
  /**
   * False for a command that only reads, such as `cat`. No edit or set-up step is learned as a fix for one.
   */
  doesWork: boolean;
  /** The redacted text of each step in `keys`. */
  lines: string[];
  /** Hashes of the monorepo packages that the task runner reported as failed. */
  packages: string[];
  /** The `key` of every step that may have been the one to fail. */
  keys: string[];
  /**
   * The keys of the line's other steps. When they run again in a rerun, they are not candidates for the fix.
   */
  others: string[];
  folder: string;
  /** A hash of the commands that the output was piped through, such as `tail -20`. Empty without a pipe. */
  filter: string;
}

/**
 * Matches the line with which npm announces a script (`> shop@1.0.0 test`), and make's line for a failed
 * target.
 */
const NAMED_STEP = /^> \S+@\S* (\S+)(?: \S+)?$|\*\*\* \[(?:\S+: )?(\S+)\] /gm;
const FILE_NAME = /^[\w./-]+\.\w+$/;

/** How Turborepo, pnpm and npm name a package whose script has failed. */
const FAILED_PACKAGE =
  /(?<!\S)(\S{1,300})#\S{1,300}: command|RUN_FIRST_FAIL\s+(@?[^\s@]+)|^(\S+) \S+: Failed$|^npm error workspace (@?[^\s@]+)/gm;
const SUSPECTS_MAX = 4;

/**
 * Undefined if the line ran outside this worktree, or if it only reads and its output names no cause, as when
 * `grep` finds nothing.
 */
export function failingRunOf(
  steps: readonly LineStep[],
  failure: Failure,
  output: string,
): FailingRun | undefined {
  const suspects = suspectsAmong(steps, failure, output).slice(-SUSPECTS_MAX);
  const last = suspects.at(-1);
  // A failed `cd` leaves the shell in the folder that it started from.
  const folder = last?.program === "cd" ? last.from : last?.folder;
  if (!last || folder === undefined) return undefined;
  const keys = suspects.map(({ key }) => key);
  const { suite, check, manner, doesWork } = last;
  return {
    keys,
    others: [...new Set(steps.map(({ key }) => key))].filter((key) => !keys.includes(key)),
    lines: suspects.map((step) => clip(step.line(), COMMAND_CHARS_MAX)),
    packages: [...output.matchAll(FAILED_PACKAGE)]
      .slice(0, SUSPECTS_MAX)
      .map((match) => hashOfPackage(match.slice(1).join(""))),
    filter: hashOfPipe(steps, last),
    folder,
    suite,
    check: isFixer(last) ? undefined : check,
    wasSearched: pipeAfter(steps, last).some(searches),
    manner,
    doesWork,
  };
}

/**
 * Hashes a package's name without its scope or parent folder, so that `@shop/web`, `packages/web` and `web`
 * are equal.
 */
export const hashOfPackage = (name: string): string => hashOf([name.replace(/^.*\//, "")]);

/**
 * The steps that may have failed: the one that the output points to, or else all that do work. All of those
 * must then pass again, since a later one may never have run.
 */
function suspectsAmong(steps: readonly LineStep[], failure: Failure, output: string): LineStep[] {
  const refused =
    refusedStep(steps, output) ?? steps.find((step) => !step.doesWork && printedOwnError(step, output));
  if (refused) return [refused];
  const allWorking = steps.filter(({ doesWork }) => doesWork);
  // A git step can be the source of a test or compiler error only if it runs hooks, as `commit` and `push`
  // do.
  const mayRunCode = ({ program, args }: LineStep): boolean =>
    program !== "git" || failure.category === "general" || args.includes("commit") || args.includes("push");
  const working = allWorking.some(mayRunCode) ? allWorking.filter(mayRunCode) : allWorking;
  if (working.length === 0) return failure.causes?.length ? steps.slice(0, 1) : [];
  if (working.length === 1) return working;

  const named = [...output.matchAll(NAMED_STEP)].map(([, script, target]) => script ?? target);
  const isLastNamed = ({ args }: LineStep): boolean => args.includes(named.at(-1) ?? "");
  const isInError = ({ args }: LineStep): boolean =>
    args.some((arg) => FILE_NAME.test(arg) && failure.excerpt.includes(arg));
  const onlyScripts = working.every(({ program }) => /^(?:npm|pnpm|yarn|g?make)$/.test(program));
  const candidates = [
    working.filter(isInError),
    onlyScripts ? working.filter(isLastNamed) : [],
    failure.category === "test" ? working.filter(runsTests) : [],
    failure.category === "test" && working.at(-2)?.effect === "changes" ? working.slice(-1) : [],
  ];
  return candidates.find(({ length }) => length === 1) ?? working;
}

/**
 * The step of this line that runs the failed command again. A fixing variant such as `lint:fix` counts, since
 * it runs the check too.
 */
export function repeatingStep(steps: readonly LineStep[], { keys, check }: FailingRun): LineStep | undefined {
  return steps.findLast((step) => step.key === keys.at(-1) || (step.check === check && isFixer(step)));
}

/** The steps that this step's output is piped through. */
export function pipeAfter(steps: readonly LineStep[], step: LineStep): LineStep[] {
  const rest = steps.slice(steps.indexOf(step));
  return rest.slice(1, rest.findIndex(({ operator }) => operator !== "|") + 1);
}

export function hashOfPipe(steps: readonly LineStep[], step: LineStep): string {
  return hashOf(pipeAfter(steps, step).flatMap(({ words }) => words));
}
