// The state machine of learning. `advanceEpisodes` takes an agent's open episodes and a finished command, and
// returns the episodes that stay open and the findings to record. It writes nothing itself. Hooks, `run` and
// `replay` all learn through it.

import { keysOf } from "../../../fingerprint/causes/keys.ts";
import type { Failure } from "../../../fingerprint/types.ts";
import type { Occurrence } from "../../../knowledge/model/events.ts";
import { EPISODE_IDLE_MS_MAX, EPISODES_PER_AGENT_MAX } from "../../limits.ts";
import { isFixer } from "../commands/effects.ts";
import { type FailingRun, failingRunOf, repeatingStep } from "../commands/failing-run.ts";
import { passingStep } from "../commands/rerun.ts";
import type { LineStep } from "../commands/shell-line.ts";
import { stashStateOf } from "../commands/stash.ts";
import {
  afterAttempt,
  type Episode,
  isBeingWorkedOn,
  isOfFailure,
  isUnchanged,
  mayBeCausedBy,
  newEpisode,
  workOf,
} from "../episodes/episode.ts";
import { failsOnCleanTree } from "../preexisting.ts";
import type { WorktreeChanges } from "../worktree.ts";
import { withSideEffects, withSteps } from "./add-steps.ts";
import { type ChangedCommand, changedCommandIn } from "./changed-command.ts";
import { hasEdits, isSetupEnough, mayHaveFixed, outcomeOf, setupFixOf } from "./choose-fix.ts";
import { afterStash, whileStashed } from "./stashed-work.ts";
import type {
  EpisodeFinding,
  EpisodeOutcome,
  EpisodeUpdate,
  FinishedCommand,
  WorktreeProbe,
} from "./types.ts";

const RUNS_MAX = 5;

const keepOpen = (episode: Episode, ...findings: EpisodeFinding[]): EpisodeUpdate => ({
  episodes: [episode],
  findings,
});
const close = (...findings: EpisodeFinding[]): EpisodeUpdate => ({ episodes: [], findings });

export function advanceEpisodes(
  open: readonly Episode[],
  result: FinishedCommand,
  given: WorktreeProbe,
): EpisodeUpdate {
  const probe = {
    ...given,
    changes: (episode: Episode) => (episode.isVoid ? undefined : given.changes(episode)),
  };
  const current = open.filter(({ failedAtMs }) => result.atMs - failedAtMs < EPISODE_IDLE_MS_MAX);
  const wasStashed = current.some(
    (episode) => episode.isStashed && !episode.isEdited && isBeingWorkedOn(episode),
  );
  const stash = stashStateOf(result.steps, wasStashed);
  const updates = stash.during ? [whileStashed(current, result)] : afterCommand(current, result, probe);
  const episodes = updates
    .flatMap((outcome) => outcome.episodes)
    .map((episode) => afterStash(episode, result, stash));
  return {
    // An episode of a command that only reads, such as `cat`, is dropped once the agent has moved on. It
    // could only have yielded a command fix.
    episodes: episodes
      .filter((one) => isBeingWorkedOn(one) || one.runs.some(({ doesWork }) => doesWork))
      .slice(-EPISODES_PER_AGENT_MAX),
    findings: updates.flatMap(({ findings }) => findings),
  };
}

function afterCommand(
  open: readonly Episode[],
  result: FinishedCommand,
  probe: WorktreeProbe,
): EpisodeUpdate[] {
  const { occurrence, steps, output, advice, atMs } = result;
  if (!occurrence) return open.map((episode) => afterPass(episode, result, probe));
  const run = failingRunOf(steps, occurrence.failure, output);
  const same = open.find((episode) => isOfFailure(episode, occurrence.failure));
  const others = open
    .filter((episode) => episode !== same)
    .map((episode) => afterOtherFailure(episode, same, { ...result, occurrence }, probe));
  if (!run) return same ? [...others, keepOpen(same)] : others;
  return [
    ...others,
    same ? afterSameFailure(same, run, result, probe) : keepOpen(newEpisode(occurrence, advice, run, atMs)),
  ];
}

/**
 * Updates the episode `earlier` after a line failed with a different failure. `same` is the open episode of
 * that failure, if there is one.
 */
function afterOtherFailure(
  earlier: Episode,
  same: Episode | undefined,
  result: FinishedCommand & { occurrence: Occurrence },
  probe: WorktreeProbe,
): EpisodeUpdate {
  const { failure } = result.occurrence;
  const rerun = earlier.runs.map((run) => repeatingStep(result.steps, run)).find(Boolean);
  // The same command shows an older failure again, so this episode's failure only hid that one. There is
  // nothing to learn.
  if (rerun && same && same.openedAtMs <= earlier.openedAtMs) return close();

  const other = changedCommandIn(result, earlier);
  const step = other?.step ?? rerun;
  if (!step) return keepOpen(countCommand(withSideEffects(earlier, result.steps), result));
  const episode = withSteps(earlier, stepsUpTo(result, step), probe);
  const byCommand = other && afterChangedCommand(episode, other, result, probe);
  if (byCommand) return byCommand;
  if (!rerun) return keepOpen(countCommand(episode, result));
  return (
    afterPartialSetup(episode, failure, result, probe) ??
    afterReplacedFailure(episode, failure, result.atMs, probe)
  );
}

/**
 * Resolves the episode if a set-up step has removed some or all of its causes, although the command now fails
 * for other reasons.
 */
function afterPartialSetup(
  episode: Episode,
  next: Failure,
  result: FinishedCommand,
  probe: WorktreeProbe,
): EpisodeUpdate | undefined {
  const { causes = [] } = episode.sighting.failure;
  const remaining = keysOf(next.causes);
  const gone = causes.filter(
    ({ key, broadKey = key }) => !remaining.includes(key) && !remaining.includes(broadKey),
  );
  const draft = setupFixOf(episode, episode.commands);
  if (!draft || episode.part || gone.length === 0 || remaining.length === 0) return undefined;
  if (!isSetupEnough(episode)) {
    const hasGotFurther =
      next.category === "test" || next.category === "diagnostic" || gone.length < causes.length;
    const changes = hasGotFurther ? probe.changes(episode) : undefined;
    if (!changes || changes.arrival || hasEdits(episode, changes)) return undefined;
  }
  return close(resolvedFinding(episode, result, { work: workOf(episode, []), draft }, gone));
}

/**
 * Handles a command that now fails in another way. The work so far is saved in `part`, and becomes this
 * failure's fix only once the command passes.
 */
function afterReplacedFailure(
  episode: Episode,
  next: Failure,
  atMs: number,
  probe: WorktreeProbe,
): EpisodeUpdate {
  if (episode.part) return keepOpen({ ...episode, failedAtMs: atMs });
  const changes = probe.changes(episode);
  if (!changes || changes.arrival || isUnchanged(episode, changes.files)) return close();
  const { files, leftovers } = changes;
  const part = {
    files,
    commands: episode.commands,
    atMs,
    mayBeBroken: mayBeCausedBy(files, episode.sighting.failure, next),
  };
  return keepOpen({ ...episode, part, failedAtMs: atMs, leftovers });
}

function afterSameFailure(
  earlier: Episode,
  run: FailingRun,
  result: FinishedCommand,
  probe: WorktreeProbe,
): EpisodeUpdate {
  const step = repeatingStep(result.steps, run);
  const episode = withSteps(earlier, stepsUpTo(result, step), probe);
  const changes = run.doesWork ? probe.changes(episode) : undefined;
  const runs = [...episode.runs.filter(({ keys }) => keys.join() !== run.keys.join()), run].slice(-RUNS_MAX);
  // The worktree cannot be compared with the baseline, or commits have come in. The command is known to fail
  // in the present state, so the episode restarts from here.
  if (!changes || changes.arrival) {
    const afresh = {
      ...newEpisode(episode.sighting, episode.advice, run, result.atMs),
      runs,
      shown: episode.shown,
      considered: episode.considered,
    };
    return keepOpen(afresh, { kind: "came_back", episode, work: workOf(episode, []), step });
  }

  const isAsBefore = episode.runs.some(
    ({ keys, manner }) => keys.join() === run.keys.join() && manner === run.manner,
  );
  const isRetry = isAsBefore && isPlainRetry(episode, changes);
  const hasLeftTraces = episode.commands.length > 0 && (changes.ignoredChanges?.() ?? "none") !== "none";
  const { failure } = episode.sighting;
  const isPreexisting = failsOnCleanTree(failure, result.steps, changes.uncommitted);
  const next = {
    ...afterAttempt(episode, changes.files, hasLeftTraces),
    runs,
    leftovers: changes.leftovers,
    part: undefined,
    isStirred: false,
    isEdited: false,
    isPreexisting: episode.isPreexisting || isPreexisting,
    commandsSince: 0,
    failedAtMs: result.atMs,
    tries: episode.tries + Number(!isRetry),
  };
  return keepOpen(
    next,
    isRetry
      ? { kind: "retried", episode, passed: false }
      : { kind: "came_back", episode, work: workOf(episode, changes.files), step },
    ...(isPreexisting ? [{ kind: "preexisting", failure } as const] : []),
  );
}

function afterPass(earlier: Episode, result: FinishedCommand, probe: WorktreeProbe): EpisodeUpdate {
  const [pass] = earlier.runs.flatMap((run) => {
    const step = passingStep(result, run, earlier.sighting.failure);
    return step ? { run, step } : [];
  });
  const other = changedCommandIn(result, earlier);
  if (!pass) {
    const byCommand =
      other &&
      afterChangedCommand(withSteps(earlier, stepsUpTo(result, other.step), probe), other, result, probe);
    return byCommand ?? keepOpen(countCommand(withSteps(earlier, result.steps, probe, false), result));
  }

  const episode = withSteps(earlier, stepsUpTo(result, pass.step), probe);
  const command = other?.isProven ? other : undefined;
  const outcome = outcomeOf(episode, { isRerun: true, command }, probe) ?? { work: workOf(episode, []) };
  const resolved = { ...resolvedFinding(episode, result, outcome), step: pass.step };
  // Only the very same command can prove a failure flaky. A test that passes alone may still fail every time
  // in the whole suite.
  const isAsBefore =
    pass.run.doesWork && pass.step.key === pass.run.keys.at(-1) && pass.step.manner === pass.run.manner;
  const changes = isAsBefore && !outcome.draft ? probe.changes(episode) : undefined;
  return changes && isPlainRetry(episode, changes)
    ? close({ kind: "retried", episode, passed: true }, resolved)
    : close(resolved);
}

function afterChangedCommand(
  episode: Episode,
  command: ChangedCommand,
  result: FinishedCommand,
  probe: WorktreeProbe,
): EpisodeUpdate | undefined {
  const outcome = outcomeOf(episode, { isRerun: false, command }, probe);
  if (!outcome) return undefined;
  if (command.isProven) return close({ ...resolvedFinding(episode, result, outcome), step: command.step });
  if (outcome.draft !== command.draft) return undefined;
  return keepOpen(countCommand(withSteps(episode, result.steps, probe, false), result), {
    kind: "unproven",
    episode,
    draft: command.draft,
  });
}

function resolvedFinding(
  episode: Episode,
  { atMs }: FinishedCommand,
  outcome: EpisodeOutcome,
  gone = episode.sighting.failure.causes ?? [],
): EpisodeFinding & { kind: "resolved" } {
  const tookMs = Math.max(0, (episode.part?.atMs ?? atMs) - episode.openedAtMs);
  const causes = gone.filter((cause) => mayHaveFixed(episode, outcome.draft, cause));
  return { kind: "resolved", episode, causes, tookMs, ...outcome };
}

function isPlainRetry(episode: Episode, changes: WorktreeChanges): boolean {
  const isAsItWas = !changes.arrival && !episode.isStirred && isUnchanged(episode, changes.files);
  return isAsItWas && (changes.ignoredChanges?.() ?? "none") === "none";
}

/** The steps before `step`, and `step` itself if it fixes as it checks, as `eslint --fix` does. */
function stepsUpTo({ steps }: FinishedCommand, step: LineStep | undefined): LineStep[] {
  return step ? steps.slice(0, steps.indexOf(step) + Number(isFixer(step))) : [];
}

function countCommand(episode: Episode, { steps }: FinishedCommand): Episode {
  const counts = steps.some(({ doesWork }) => doesWork) || !episode.runs.some(({ doesWork }) => doesWork);
  return { ...episode, commandsSince: episode.commandsSince + Number(counts) };
}
