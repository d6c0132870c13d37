// The state machine of learning. `advanceEpisodes` takes an agent's open episodes and a finished command, and
// returns the episodes that stay open and the findings to record. It writes nothing itself. Hooks, `run` and
// `replay` all learn through it.

import { keysOf } from "../../../fingerprint/causes/keys.ts";
import type { Failure } from "../../../fingerprint/types.ts";
import type { Occurrence } from "../../../knowledge/events.ts";
import { EPISODE_IDLE_MS_MAX, EPISODES_PER_AGENT_MAX } from "../../limits.ts";
import { isFixer } from "../commands/effects.ts";
import type { FailingRun } from "../commands/failing-run.ts";
import { failingRunOf, repeatingStep } from "../commands/failing-run.ts";
import type { LineStep } from "../commands/line.ts";
import { passingStep } from "../commands/rerun.ts";
import { stashStateOf } from "../commands/stash.ts";
import type { Episode } from "../episodes/episode.ts";
import {
  afterAttempt,
  isBeingWorkedOn,
  isOfFailure,
  isUnchanged,
  mayBeCausedBy,
  newEpisode,
  workOf,
} from "../episodes/episode.ts";
import { failsOnCleanTree } from "../preexisting.ts";
import type { Changes } from "../worktree.ts";
import { withDisturbances, withSteps } from "./add-steps.ts";
import type { OtherCommand } from "./changed-command.ts";
import { otherCommandIn } from "./changed-command.ts";
import { hasCuredByItself, hasEdits, mayHaveCured, outcomeOf, setupIn } from "./choose-fix.ts";
import { afterStash, whileStashed } from "./stashed-work.ts";
import type { EndedCommand, Lesson, Observed, Observer, Outcome } from "./types.ts";

const RUNS_MAX = 5;

const goesOn = (episode: Episode, ...lessons: Lesson[]): Observed => ({ episodes: [episode], lessons });
const ends = (...lessons: Lesson[]): Observed => ({ episodes: [], lessons });

export function observe(open: readonly Episode[], result: EndedCommand, given: Observer): Observed {
  const observer = {
    ...given,
    changes: (episode: Episode) => (episode.isVoid ? undefined : given.changes(episode)),
  };
  const current = open.filter(({ failedAtMs }) => result.atMs - failedAtMs < EPISODE_IDLE_MS_MAX);
  const wasStashed = current.some(
    (episode) => episode.isStashed && !episode.isEdited && isBeingWorkedOn(episode),
  );
  const stash = stashStateOf(result.steps, wasStashed);
  const outcomes = stash.during ? [whileStashed(current, result)] : afterCommand(current, result, observer);
  const episodes = outcomes
    .flatMap((outcome) => outcome.episodes)
    .map((episode) => afterStash(episode, result, stash));
  return {
    // An episode of a command that only reads, such as `cat`, is dropped once the agent has moved on. It
    // could only have yielded a command fix.
    episodes: episodes
      .filter((one) => isBeingWorkedOn(one) || one.runs.some(({ doesWork }) => doesWork))
      .slice(-EPISODES_PER_AGENT_MAX),
    lessons: outcomes.flatMap(({ lessons }) => lessons),
  };
}

function afterCommand(open: readonly Episode[], result: EndedCommand, observer: Observer): Observed[] {
  const { occurrence, steps, output, advice, atMs } = result;
  if (!occurrence) return open.map((episode) => afterPass(episode, result, observer));
  const run = failingRunOf(steps, occurrence.failure, output);
  const same = open.find((episode) => isOfFailure(episode, occurrence.failure));
  const others = open
    .filter((episode) => episode !== same)
    .map((episode) => afterOtherFailure(episode, same, { ...result, occurrence }, observer));
  if (!run) return same ? [...others, goesOn(same)] : others;
  return [
    ...others,
    same ? cameBack(same, run, result, observer) : goesOn(newEpisode(occurrence, advice, run, atMs)),
  ];
}

/**
 * Updates the episode `earlier` after a line failed with a different failure. `same` is the open episode of
 * that failure, if there is one.
 */
function afterOtherFailure(
  earlier: Episode,
  same: Episode | undefined,
  result: EndedCommand & { occurrence: Occurrence },
  observer: Observer,
): Observed {
  const { failure } = result.occurrence;
  const rerun = earlier.runs.map((run) => repeatingStep(result.steps, run)).find(Boolean);
  // The same command shows an older failure again, so this episode's failure only hid that one. There is
  // nothing to learn.
  if (rerun && same && same.openedAtMs <= earlier.openedAtMs) return ends();

  const other = otherCommandIn(result, earlier);
  const step = other?.step ?? rerun;
  if (!step) return goesOn(counted(withDisturbances(earlier, result.steps), result));
  const episode = withSteps(earlier, stepsUpTo(result, step), observer);
  const byCommand = other && afterOtherCommand(episode, other, result, observer);
  if (byCommand) return byCommand;
  if (!rerun) return goesOn(counted(episode, result));
  return (
    partlySetUp(episode, failure, result, observer) ?? replacedBy(episode, failure, result.atMs, observer)
  );
}

/**
 * Resolves the episode if a set-up step has removed some or all of its causes, although the command now fails
 * for other reasons.
 */
function partlySetUp(
  episode: Episode,
  next: Failure,
  result: EndedCommand,
  observer: Observer,
): Observed | undefined {
  const { causes = [] } = episode.sighting.failure;
  const remaining = keysOf(next.causes);
  const gone = causes.filter(
    ({ key, broadKey = key }) => !remaining.includes(key) && !remaining.includes(broadKey),
  );
  const cure = setupIn(episode, episode.commands);
  if (!cure || episode.part || gone.length === 0 || remaining.length === 0) return undefined;
  if (!hasCuredByItself(episode)) {
    const hasGotFurther =
      next.category === "test" || next.category === "diagnostic" || gone.length < causes.length;
    const changes = hasGotFurther ? observer.changes(episode) : undefined;
    if (!changes || changes.arrival || hasEdits(episode, changes)) return undefined;
  }
  return ends(overcome(episode, result, { work: workOf(episode, []), cure }, gone));
}

/**
 * Handles a command that now fails in another way. The work so far is saved in `part`, and becomes this
 * failure's fix only once the command passes.
 */
function replacedBy(episode: Episode, next: Failure, atMs: number, observer: Observer): Observed {
  if (episode.part) return goesOn({ ...episode, failedAtMs: atMs });
  const changes = observer.changes(episode);
  if (!changes || changes.arrival || isUnchanged(episode, changes.files)) return ends();
  const { files, leftovers } = changes;
  const part = {
    files,
    commands: episode.commands,
    atMs,
    mayBeBroken: mayBeCausedBy(files, episode.sighting.failure, next),
  };
  return goesOn({ ...episode, part, failedAtMs: atMs, leftovers });
}

function cameBack(earlier: Episode, run: FailingRun, result: EndedCommand, observer: Observer): Observed {
  const step = repeatingStep(result.steps, run);
  const episode = withSteps(earlier, stepsUpTo(result, step), observer);
  const changes = run.doesWork ? observer.changes(episode) : undefined;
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
    return goesOn(afresh, { kind: "came_back", episode, work: workOf(episode, []), step });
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
  return goesOn(
    next,
    isRetry
      ? { kind: "retried", episode, passed: false }
      : { kind: "came_back", episode, work: workOf(episode, changes.files), step },
    ...(isPreexisting ? [{ kind: "preexisting", failure } as const] : []),
  );
}

function afterPass(earlier: Episode, result: EndedCommand, observer: Observer): Observed {
  const [pass] = earlier.runs.flatMap((run) => {
    const step = passingStep(result, run, earlier.sighting.failure);
    return step ? { run, step } : [];
  });
  const other = otherCommandIn(result, earlier);
  if (!pass) {
    const byCommand =
      other &&
      afterOtherCommand(withSteps(earlier, stepsUpTo(result, other.step), observer), other, result, observer);
    return byCommand ?? goesOn(counted(withSteps(earlier, result.steps, observer, false), result));
  }

  const episode = withSteps(earlier, stepsUpTo(result, pass.step), observer);
  const command = other?.isProven ? other : undefined;
  const outcome = outcomeOf(episode, { isRerun: true, command }, observer) ?? { work: workOf(episode, []) };
  const over = { ...overcome(episode, result, outcome), step: pass.step };
  // Only the very same command can prove a failure flaky. A test that passes alone may still fail every time
  // in the whole suite.
  const isAsBefore =
    pass.run.doesWork && pass.step.key === pass.run.keys.at(-1) && pass.step.manner === pass.run.manner;
  const changes = isAsBefore && !outcome.cure ? observer.changes(episode) : undefined;
  return changes && isPlainRetry(episode, changes)
    ? ends({ kind: "retried", episode, passed: true }, over)
    : ends(over);
}

function afterOtherCommand(
  episode: Episode,
  command: OtherCommand,
  result: EndedCommand,
  observer: Observer,
): Observed | undefined {
  const outcome = outcomeOf(episode, { isRerun: false, command }, observer);
  if (!outcome) return undefined;
  if (command.isProven) return ends({ ...overcome(episode, result, outcome), step: command.step });
  if (outcome.cure !== command.cure) return undefined;
  return goesOn(counted(withSteps(episode, result.steps, observer, false), result), {
    kind: "unproven",
    episode,
    cure: command.cure,
  });
}

function overcome(
  episode: Episode,
  { atMs }: EndedCommand,
  outcome: Outcome,
  gone = episode.sighting.failure.causes ?? [],
): Lesson & { kind: "resolved" } {
  const tookMs = Math.max(0, (episode.part?.atMs ?? atMs) - episode.openedAtMs);
  const causes = gone.filter((cause) => mayHaveCured(episode, outcome.cure, cause));
  return { kind: "resolved", episode, causes, tookMs, ...outcome };
}

function isPlainRetry(episode: Episode, changes: Changes): boolean {
  const isAsItWas = !changes.arrival && !episode.isStirred && isUnchanged(episode, changes.files);
  return isAsItWas && (changes.ignoredChanges?.() ?? "none") === "none";
}

/** The steps before `step`, and `step` itself if it fixes as it checks, as `eslint --fix` does. */
function stepsUpTo({ steps }: EndedCommand, step: LineStep | undefined): LineStep[] {
  return step ? steps.slice(0, steps.indexOf(step) + Number(isFixer(step))) : [];
}

function counted(episode: Episode, { steps }: EndedCommand): Episode {
  const counts = steps.some(({ doesWork }) => doesWork) || !episode.runs.some(({ doesWork }) => doesWork);
  return { ...episode, commandsSince: episode.commandsSince + Number(counts) };
}
