// Which step of a line failed, and how it was run.

import { COMMAND_CHARS_MAX } from "../../../core/limits.ts";
import { clip } from "../../../core/text/text.ts";
import { complains, searches } from "../../../fingerprint/classification/programs.ts";
import { refusedStep } from "../../../fingerprint/classification/refusals.ts";
import type { Failure } from "../../../fingerprint/types.ts";
import { isFixer, runsTests } from "./effects.ts";
import { hashOf, type LineStep } from "./line.ts";

/** One way in which a failure was brought about. */
export interface FailingRun extends Pick<LineStep, "suite" | "manner"> {
  /** Missing where it is itself the variant that mends. */
  check?: string;
  /** Its output went through a search, which may have dropped any line. */
  wasSearched: boolean;
  /** False for a command that only shows or asks, such as `cat`. No edit or set-up is a fix for one. */
  doesWork: boolean;
  /** The steps of `keys`, redacted. */
  lines: string[];
  /** The packages of a monorepo that its runner reported as failed. */
  packages: string[];
  /** Every step that may have been the one to fail. */
  keys: string[];
  /** The other steps of its line, which are no news in a rerun. */
  others: string[];
  folder: string;
  /** The pipe through which the error was seen. */
  filter: string;
}

/** How npm and its kin announce a script, and how make names a target that failed. */
const NAMED_STEP = /^> \S+@\S* (\S+)(?: \S+)?$|\*\*\* \[(?:\S+: )?(\S+)\] /gm;
const FILE_NAME = /^[\w./-]+\.\w+$/;

/** How Turborepo, pnpm and npm name a package whose script has failed. */
const FAILED_PACKAGE =
  /(\S+)#\S+: command|RUN_FIRST_FAIL\s+(@?[^\s@]+)|^(\S+) \S+: Failed$|^npm error workspace (@?[^\s@]+)/gm;
const SUSPECTS_MAX = 4;

/** Undefined for a line that ran outside this worktree, or whose failure is only an answer. */
export function failingRunOf(
  steps: readonly LineStep[],
  failure: Failure,
  output: string,
): FailingRun | undefined {
  const suspects = suspectsAmong(steps, failure, output).slice(-SUSPECTS_MAX);
  const last = suspects.at(-1);
  // A `cd` that fails stays where it began.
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
    filter: filterOf(steps, last),
    folder,
    suite,
    check: isFixer(last) ? undefined : check,
    wasSearched: pipeAfter(steps, last).some(searches),
    manner,
    doesWork,
  };
}

/** A package is named with its scope, by its folder or by its bare name. */
export const hashOfPackage = (name: string): string => hashOf([name.replace(/^.*\//, "")]);

/** The one that the output points to. Failing that, all must pass again, since a later one may never have run. */
function suspectsAmong(steps: readonly LineStep[], failure: Failure, output: string): LineStep[] {
  const refused =
    refusedStep(steps, output) ?? steps.find((step) => !step.doesWork && complains(step, output));
  if (refused) return [refused];
  const allWorking = steps.filter(({ doesWork }) => doesWork);
  // Tests and compilers fail under git only through its hooks.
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

/** A check's variant that mends, such as `lint:fix`, runs the check too. */
export function repeatingStep(steps: readonly LineStep[], { keys, check }: FailingRun): LineStep | undefined {
  return steps.findLast((step) => step.key === keys.at(-1) || (step.check === check && isFixer(step)));
}

export function pipeAfter(steps: readonly LineStep[], step: LineStep): LineStep[] {
  const rest = steps.slice(steps.indexOf(step));
  return rest.slice(1, rest.findIndex(({ operator }) => operator !== "|") + 1);
}

export function filterOf(steps: readonly LineStep[], step: LineStep): string {
  return hashOf(pipeAfter(steps, step).flatMap(({ words }) => words));
}
