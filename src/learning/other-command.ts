// Whether a line has got past a failure by running its command in another way.

import { COMMANDS_WATCHED } from "../base/limits.ts";
import { exactKeysOf } from "../failure/causes/causes.ts";
import { roleOf } from "../failure/classification/programs.ts";
import { refusedStep } from "../failure/classification/refusals.ts";
import type { Failure } from "../failure/types.ts";
import type { Cure } from "./changes/change.ts";
import { commandOf } from "./changes/change.ts";
import type { CommandRemedy } from "./commands/difference.ts";
import { remedyOf } from "./commands/difference.ts";
import { isFixer } from "./commands/effects.ts";
import type { FailingRun } from "./commands/failing-run.ts";
import { pipeAfter } from "./commands/failing-run.ts";
import type { LineStep } from "./commands/line.ts";
import { hasPassed } from "./commands/rerun.ts";
import { wordingOf } from "./commands/wording.ts";
import type { Episode } from "./episode.ts";
import type { EndedCommand } from "./observe.ts";
import { isNeverKept } from "./unsafe.ts";

export interface OtherCommand extends Pick<CommandRemedy, "answersError" | "isProven"> {
  step: LineStep;
  cure: Cure;
}

const CUTS_OR_PASSES_ON = /^(?:head|tail|cat|tee)$/;

export function otherCommandIn(result: EndedCommand, episode: Episode): OtherCommand | undefined {
  const run = episode.runs.at(-1);
  if (!run || episode.commandsSince >= COMMANDS_WATCHED) return undefined;
  const { failure } = episode.sighting;
  const candidates = result.steps.filter(
    (step) =>
      step.folder !== undefined &&
      roleOf(step) !== "arranges" &&
      !isFixer(step) &&
      hasGotPast(result, step, run, failure),
  );
  const found = candidates.flatMap((step) => {
    const line = step.line();
    const worked = wordingOf(line);
    return run.lines.flatMap((failedLine) => {
      const failed = wordingOf(failedLine);
      const isNext =
        episode.commandsSince === 0 && step === candidates.find(({ doesWork }) => doesWork === run.doesWork);
      const remedy =
        failed &&
        worked &&
        remedyOf({ failure, failed, failedIn: run.folder, worked, workedIn: step.folder ?? "", isNext });
      // Where several steps may have failed, only the error can tell that this was the one.
      if (
        !remedy ||
        (run.lines.length > 1 && !remedy.answersError) ||
        isNeverKept(remedy.difference.added.join(" "))
      )
        return [];
      return {
        step,
        cure: commandOf(remedy, line, failedLine),
        answersError: remedy.answersError,
        isProven: remedy.isProven,
      };
    });
  });
  return found.find(({ isProven }) => isProven) ?? found[0];
}

/** It has passed, or has got as far as compiling or testing. */
function hasGotPast(result: EndedCommand, step: LineStep, run: FailingRun, failure: Failure): boolean {
  const { steps, sighting, output } = result;
  const isAtStart = failure.category === "general" || (failure.causes ?? []).some(({ missing }) => missing);
  if (sighting) {
    const isCulprit = step.program === sighting.failure.tool && !refusedStep(steps, output);
    const hasRunCode = [
      "test",
      "diagnostic",
      ...(failure.category === "general" ? ["exception"] : []),
    ].includes(sighting.failure.category);
    return isAtStart && isCulprit && hasRunCode && !sharesCause(failure, sighting.failure);
  }
  if (hasPassed(result, step, run, failure)) return true;
  // An error at a command's start is all that it prints, so no cut hides it, and a filter that shows something had more.
  const wouldShow = pipeAfter(steps, step).every(
    ({ program }) => CUTS_OR_PASSES_ON.test(program) || output.trim() !== "",
  );
  return (
    isAtStart &&
    result.exitCode === 0 &&
    wouldShow &&
    !step.discardsErrors &&
    !step.redirected &&
    steps[steps.indexOf(step) - 1]?.operator !== "||"
  );
}

export function sharesCause(one: Failure, other: Failure): boolean {
  return exactKeysOf(one).some((key) => exactKeysOf(other).includes(key));
}
