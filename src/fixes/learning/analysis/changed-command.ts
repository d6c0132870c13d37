// Finds the step of a shell line that got past an episode's failure by running the failed command in another
// way, such as `python3` for `python`.

import { exactKeysOf, lacksTool, missingOf, sharesCause } from "../../../fingerprint/causes/keys.ts";
import { roleOf, searches } from "../../../fingerprint/classification/programs.ts";
import { refusedStep, refusedWords } from "../../../fingerprint/classification/refusals.ts";
import type { ShellStep } from "../../../fingerprint/classification/shell.ts";
import type { Failure } from "../../../fingerprint/types.ts";
import { type ChangeDraft, commandDraft } from "../changes/change-draft.ts";
import { type CommandFix, commandFixOf } from "../commands/command-fix.ts";
import { commandWordsOf } from "../commands/command-words.ts";
import { type FailingRun, pipeAfter } from "../commands/failing-run.ts";
import { hasPassed } from "../commands/rerun.ts";
import { evidenceFor } from "../commands/setup-evidence.ts";
import type { LineStep } from "../commands/shell-line.ts";
import type { Episode } from "../episodes/episode.ts";
import { COMMANDS_COMPARED_MAX } from "../limits.ts";
import { isNeverKept } from "../unsafe.ts";
import type { FinishedCommand } from "./types.ts";

export interface ChangedCommand extends Pick<CommandFix, "answersError" | "isProven"> {
  step: LineStep;
  draft: ChangeDraft;
}

/**
 * Each step is checked against the whole line and its output, so only this many at the end of a long line are
 * compared.
 */
const STEPS_COMPARED_MAX = 100;

export function changedCommandIn(result: FinishedCommand, episode: Episode): ChangedCommand | undefined {
  const run = episode.runs.at(-1);
  if (!run || episode.commandsSince >= COMMANDS_COMPARED_MAX) return undefined;
  const { failure } = episode.sighting;
  const failedSteps = run.lines.flatMap((line) => commandWordsOf(line) ?? []);
  const setsUp = (step: ShellStep): boolean =>
    evidenceFor(step, { failure, advice: episode.advice, isTracked: () => false }) !== undefined;
  // An install or a build prepares for the failed command and does not replace it, unless the failed command
  // was itself an install or a build.
  const mayReplace = (step: LineStep): boolean =>
    !setsUp(step) || failedSteps.some((failed) => setsUp(failed.step));
  // Steps that only arrange the shell, such as `cd` or `export`, replace no command.
  const candidates = result.steps
    .slice(-STEPS_COMPARED_MAX)
    .filter(
      (step) =>
        step.folder !== undefined &&
        roleOf(step) !== "arranges" &&
        mayReplace(step) &&
        hasGotPast(result, step, run, failure),
    );
  // The step that the agent ran right after the failure, and that is of the same sort (both do work, or both only
  // read). It is the likeliest replacement, as `python3 a.py` is straight after `python a.py`.
  const next =
    episode.commandsSince === 0 ? candidates.find(({ doesWork }) => doesWork === run.doesWork) : undefined;

  const found = candidates.flatMap((step) => {
    const worked = commandWordsOf(step.line());
    return failedSteps.flatMap((failed) => {
      const places = { failedIn: run.folder, workedIn: step.folder ?? "" };
      const commandFix =
        worked && commandFixOf({ failure, failed, worked, ...places, isNext: step === next });
      // If several steps of the failing line may have failed, a fix counts only if it addresses what the
      // error names.
      if (
        !commandFix ||
        (failedSteps.length > 1 && !commandFix.answersError) ||
        isNeverKept(commandFix.after)
      )
        return [];
      const { answersError, isProven } = commandFix;
      return {
        step,
        draft: commandDraft(commandFix, worked.all.join(" "), failed.all.join(" ")),
        answersError,
        isProven,
      };
    });
  });
  return found.find(({ isProven }) => isProven) ?? found[0];
}

function hasGotPast(result: FinishedCommand, step: LineStep, run: FailingRun, failure: Failure): boolean {
  const { steps, occurrence, output, exitCode } = result;
  if (occurrence) return hasGotFurther(step, run, failure, occurrence.failure) && !refusedStep(steps, output);
  // The exit code is 0 but the error is still printed, as under `make -i`.
  if (failure.causes?.some(({ text }) => output.includes(text))) return false;
  if (hasPassed(result, step, run, failure)) return true;
  // A command that fails at its start prints only the error, which `head` or `tail` cannot hide. Redirection
  // can hide it, and so can a `grep` that printed nothing.
  const isHidden =
    step.discardsErrors || step.redirected || (pipeAfter(steps, step).some(searches) && output.trim() === "");
  return (
    failedAtStart(failure) && exitCode === 0 && !isHidden && steps[steps.indexOf(step) - 1]?.operator !== "||"
  );
}

/**
 * Whether the step, although it fails too, has got past the first error, for example as far as compiling or
 * testing.
 */
function hasGotFurther(step: LineStep, run: FailingRun, before: Failure, next: Failure): boolean {
  // If the first run was piped through `grep`, it may have had the new errors too without showing them.
  if (
    step.program !== next.tool ||
    run.wasSearched ||
    exactKeysOf(next).length === 0 ||
    sharesCause(before, next)
  )
    return false;
  // Programs report missing variables one at a time, so a different missing variable is progress.
  if ([before, next].every((failure) => missingOf(failure).some(({ what }) => what === "variable")))
    return true;
  const hasRunCode = next.category === "test" || next.category === "diagnostic";
  if (!failedAtStart(before)) return hasRunCode && before.category === "test" && step.key === run.keys.at(-1);
  // If the program was missing or refused its arguments before, any other error shows that it now runs.
  const wasRefused = refusedWords(before.excerpt).length > 0 || lacksTool(before);
  return hasRunCode || (wasRefused && !lacksTool(next));
}

const failedAtStart = (failure: Failure): boolean =>
  failure.category === "general" || missingOf(failure).length > 0;
