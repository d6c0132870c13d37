// Whether a line has got past a failure by running its command in another way.

import { exactKeysOf, lacksTool, missingOf, sharesCause } from "../../fingerprint/causes/keys.ts";
import { roleOf, searches } from "../../fingerprint/classification/programs.ts";
import { refusedStep, refusedWords } from "../../fingerprint/classification/refusals.ts";
import type { Step } from "../../fingerprint/classification/shell.ts";
import type { Failure } from "../../fingerprint/types.ts";
import type { Cure } from "./changes/change.ts";
import { commandOf } from "./changes/change.ts";
import type { CommandRemedy } from "./commands/difference.ts";
import { remedyOf } from "./commands/difference.ts";
import { evidenceFor } from "./commands/evidence.ts";
import type { FailingRun } from "./commands/failing-run.ts";
import { pipeAfter } from "./commands/failing-run.ts";
import type { LineStep } from "./commands/line.ts";
import { hasPassed } from "./commands/rerun.ts";
import { wordingOf } from "./commands/wording.ts";
import type { Episode } from "./episodes/episode.ts";
import { COMMANDS_WATCHED } from "./limits.ts";
import type { EndedCommand } from "./observe.ts";
import { isNeverKept } from "./unsafe.ts";

export interface OtherCommand extends Pick<CommandRemedy, "answersError" | "isProven"> {
  step: LineStep;
  cure: Cure;
}

/** Each is judged against the whole line and its output, so of a longer line only the last ones are. */
const STEPS_COMPARED_MAX = 100;

export function otherCommandIn(result: EndedCommand, episode: Episode): OtherCommand | undefined {
  const run = episode.runs.at(-1);
  if (!run || episode.commandsSince >= COMMANDS_WATCHED) return undefined;
  const { failure } = episode.sighting;
  const failedSteps = run.lines.flatMap((line) => wordingOf(line) ?? []);
  const setsUp = (step: Step): boolean =>
    evidenceFor(step, { failure, advice: episode.advice, isTracked: () => false }) !== undefined;
  // An install or a build comes before the command, and not in its place, unless it is one that has failed.
  const mayReplace = (step: LineStep): boolean =>
    !setsUp(step) || failedSteps.some((failed) => setsUp(failed.step));
  const candidates = result.steps
    .slice(-STEPS_COMPARED_MAX)
    .filter(
      (step) =>
        step.folder !== undefined &&
        roleOf(step) !== "arranges" &&
        mayReplace(step) &&
        hasGotPast(result, step, run, failure),
    );
  const next =
    episode.commandsSince === 0 ? candidates.find(({ doesWork }) => doesWork === run.doesWork) : undefined;

  const found = candidates.flatMap((step) => {
    const worked = wordingOf(step.line());
    return failedSteps.flatMap((failed) => {
      const places = { failedIn: run.folder, workedIn: step.folder ?? "" };
      const remedy = worked && remedyOf({ failure, failed, worked, ...places, isNext: step === next });
      // Where several steps may have failed, only the error can tell that this was the one.
      if (!remedy || (failedSteps.length > 1 && !remedy.answersError) || isNeverKept(remedy.after)) return [];
      const { answersError, isProven } = remedy;
      return {
        step,
        cure: commandOf(remedy, worked.all.join(" "), failed.all.join(" ")),
        answersError,
        isProven,
      };
    });
  });
  return found.find(({ isProven }) => isProven) ?? found[0];
}

function hasGotPast(result: EndedCommand, step: LineStep, run: FailingRun, failure: Failure): boolean {
  const { steps, sighting: occurrence, output, exitCode } = result;
  if (occurrence) return hasGotFurther(step, run, failure, occurrence.failure) && !refusedStep(steps, output);
  // As under `make -i`, which only changes the exit code.
  if (failure.causes?.some(({ text }) => output.includes(text))) return false;
  if (hasPassed(result, step, run, failure)) return true;
  // An error at a command's start is all that it prints. No cut hides it, and a search that finds a line had more.
  const isHidden =
    step.discardsErrors || step.redirected || (pipeAfter(steps, step).some(searches) && output.trim() === "");
  return (
    failedAtStart(failure) && exitCode === 0 && !isHidden && steps[steps.indexOf(step) - 1]?.operator !== "||"
  );
}

/** It fails too, but only after it has got as far as compiling or testing. */
function hasGotFurther(step: LineStep, run: FailingRun, before: Failure, next: Failure): boolean {
  // Through `| grep`, the first run may have had the same errors without showing them.
  if (
    step.program !== next.tool ||
    run.wasSearched ||
    exactKeysOf(next).length === 0 ||
    sharesCause(before, next)
  )
    return false;
  // A program names the variables that it lacks one at a time.
  if ([before, next].every((failure) => missingOf(failure).some(({ what }) => what === "variable")))
    return true;
  const hasRunCode = next.category === "test" || next.category === "diagnostic";
  if (!failedAtStart(before)) return hasRunCode && before.category === "test" && step.key === run.keys.at(-1);
  // Whatever a program says once it runs, it is no longer refused or missing.
  const wasRefused = refusedWords(before.excerpt).length > 0 || lacksTool(before);
  return hasRunCode || (wasRefused && !lacksTool(next));
}

const failedAtStart = (failure: Failure): boolean =>
  failure.category === "general" || missingOf(failure).length > 0;
