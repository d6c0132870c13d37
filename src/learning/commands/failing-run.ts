// Which step of a line failed, and how it was run.
import type { Failure } from "../../failure/types.ts";
import { hashOf, type LineStep } from "./line.ts";

/** One way in which a failure was brought about. It holds hashes, and no text of the line. */
export interface FailingRun extends Pick<LineStep, "suite" | "variables" | "launchers" | "manner"> {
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

/** Undefined for a line that does no work in this worktree. */
export function failingRunOf(
  steps: readonly LineStep[],
  failure: Failure,
  output: string,
): FailingRun | undefined {
  const suspects = suspectsAmong(
    steps.filter(({ doesWork }) => doesWork),
    failure,
    output,
  );
  const last = suspects.at(-1);
  if (last?.folder === undefined) return undefined;
  const keys = suspects.map(({ key }) => key);
  const others = steps.map(({ key }) => key).filter((key) => !keys.includes(key));
  const { folder, suite, variables, launchers, manner } = last;
  return { keys, others, folder, suite, variables, launchers, manner, filter: filterOf(steps, last) };
}

/** The one that the output points to. Failing that, all must pass again, since a later one may never have run. */
function suspectsAmong(working: LineStep[], failure: Failure, output: string): LineStep[] {
  if (working.length <= 1) return working;
  const named = [...output.matchAll(NAMED_STEP)].map(([, script, target]) => script ?? target);
  const isLastNamed = ({ args }: LineStep): boolean => args.includes(named.at(-1) ?? "");
  const isInError = ({ args }: LineStep): boolean =>
    args.some((arg) => FILE_NAME.test(arg) && failure.excerpt.includes(arg));
  const onlyScripts = working.every(({ program }) => /^(?:npm|pnpm|yarn|g?make)$/.test(program));
  const pointedTo = [working.filter(isInError), onlyScripts ? working.filter(isLastNamed) : []].find(
    ({ length }) => length === 1,
  );
  return (
    pointedTo ??
    (failure.category === "test" && working.at(-2)?.effect === "changes" ? working.slice(-1) : working)
  );
}

export function repeatingStep(steps: readonly LineStep[], { keys }: FailingRun): LineStep | undefined {
  return steps.findLast(({ key }) => key === keys.at(-1));
}

export function pipeAfter(steps: readonly LineStep[], step: LineStep): LineStep[] {
  const rest = steps.slice(steps.indexOf(step));
  return rest.slice(1, rest.findIndex(({ operator }) => operator !== "|") + 1);
}

export function filterOf(steps: readonly LineStep[], step: LineStep): string {
  return hashOf(pipeAfter(steps, step).flatMap(({ words }) => words));
}
