// What the end of a command does to an agent's open episodes. Hooks, `run` and `replay` all learn through this.
import { CHANGE, EPISODE_IDLE_MS_MAX, EPISODES_PER_AGENT_MAX } from "../base/limits.ts";
import type { Change } from "../knowledge/change.ts";
import type { Sighting } from "../knowledge/events.ts";
import { changeOf, isNothing, type Work } from "./changes/change.ts";
import type { FileChange } from "./changes/file-change.ts";
import { belongsInFix } from "./commands/effects.ts";
import { type FailingRun, failingRunOf, repeatingStep } from "./commands/failing-run.ts";
import type { LineStep } from "./commands/line.ts";
import { type Ended, passingStep } from "./commands/rerun.ts";
import {
  afterAttempt,
  type Episode,
  fingerprintOf,
  isUnchanged,
  mayBeCausedBy,
  newEpisode,
  solutionOf,
  workOf,
} from "./episode.ts";

export interface Ran extends Ended {
  /** Where it failed. */
  sighting: Sighting | undefined;
  atMs: number;
}

export interface Sight {
  /** Those that differ from the episode's first failure. */
  files: FileChange[];
  leftovers: string[];
  /** Whether ignored files have changed since it last failed. That takes time to find out. */
  hasUnseen?(): boolean;
}

/** Undefined where it cannot tell, or other work has come in. */
export type Witness = (episode: Episode) => Sight | undefined;

export type Lesson = { episode: Episode } & (
  | { kind: "retried"; passed: boolean }
  | { kind: "came_back"; work: Work }
  /** Without a change, it is over and has taught nothing. */
  | { kind: "passed"; work: Work; change?: Change }
);

export interface Observed {
  episodes: Episode[];
  lessons: Lesson[];
}

const RUNS_MAX = 5;

export function observe(open: readonly Episode[], ran: Ran, witness: Witness): Observed {
  const current = open.filter(({ failedAtMs }) => ran.atMs - failedAtMs < EPISODE_IDLE_MS_MAX);
  const unlessVoid: Witness = (episode) => (episode.isVoid ? undefined : witness(episode));
  const outcomes = ran.sighting
    ? afterFailure(current, ran, ran.sighting, unlessVoid)
    : current.map((one) => afterPass(one, ran, unlessVoid));
  return {
    episodes: outcomes.flatMap(({ episodes }) => episodes).slice(-EPISODES_PER_AGENT_MAX),
    lessons: outcomes.flatMap(({ lessons }) => lessons),
  };
}

const goesOn = (episode: Episode, ...lessons: Lesson[]): Observed => ({ episodes: [episode], lessons });
const ends = (...lessons: Lesson[]): Observed => ({ episodes: [], lessons });

function afterFailure(open: readonly Episode[], ran: Ran, sighting: Sighting, witness: Witness): Observed[] {
  const run = failingRunOf(ran.steps, sighting.failure, ran.output);
  const same = open.find((episode) => fingerprintOf(episode) === sighting.failure.fingerprint);
  const others = open
    .filter((episode) => episode !== same)
    .map((episode) => {
      const step = episode.runs.map((one) => repeatingStep(ran.steps, one)).find(Boolean);
      // Nothing that a failing line did is known to have been done.
      if (!step) return goesOn({ ...withEffects(episode, ran.steps, false), commands: episode.commands });
      // An older failure is back, so this one only hid it.
      if (same && same.openedAtMs <= episode.openedAtMs) return ends();
      return givenWay(withEffects(episode, stepsBefore(ran, step)), ran.atMs, sighting, witness);
    });
  if (!run) return same ? [...others, goesOn(same)] : others;
  return [...others, same ? cameBack(same, run, ran, witness) : goesOn(newEpisode(sighting, run, ran.atMs))];
}

function cameBack(earlier: Episode, run: FailingRun, ran: Ran, witness: Witness): Observed {
  const episode = withEffects(earlier, stepsBefore(ran, repeatingStep(ran.steps, run)));
  const sight = witness(episode);
  const runs = [...episode.runs.filter(({ keys }) => keys.join() !== run.keys.join()), run].slice(-RUNS_MAX);
  // It starts afresh from here, since it is known to fail in this state.
  if (!sight) return goesOn({ ...newEpisode(episode.sighting, run, ran.atMs), runs, shown: episode.shown });

  const isAsBefore = episode.runs.some(
    ({ keys, manner }) => keys.join() === run.keys.join() && manner === run.manner,
  );
  const isRetry = isAsBefore && isPlainRetry(episode, sight);
  const hasLeftTraces = episode.commands.length > 0 && sight.hasUnseen?.() === true;
  const next = {
    ...afterAttempt(episode, sight.files, hasLeftTraces),
    runs,
    leftovers: sight.leftovers,
    part: undefined,
    isStirred: false,
  };
  return goesOn(
    { ...next, failedAtMs: ran.atMs, tries: episode.tries + Number(!isRetry) },
    isRetry
      ? { kind: "retried", episode, passed: false }
      : { kind: "came_back", episode, work: workOf(episode, sight.files) },
  );
}

/** Its part becomes a fix only once the command passes. */
function givenWay(episode: Episode, atMs: number, next: Sighting, witness: Witness): Observed {
  if (episode.part) return goesOn({ ...episode, failedAtMs: atMs });
  const sight = witness(episode);
  if (!sight || isUnchanged(episode, sight.files)) return ends();
  const part = {
    files: sight.files,
    commands: episode.commands,
    atMs,
    mayBeBroken: mayBeCausedBy(sight.files, episode.sighting.failure, next.failure),
  };
  return goesOn({ ...episode, part, failedAtMs: atMs, leftovers: sight.leftovers });
}

function afterPass(earlier: Episode, ran: Ran, witness: Witness): Observed {
  const [pass] = earlier.runs.flatMap((run) => {
    const step = passingStep(ran, run, earlier.sighting.failure);
    return step ? { run, step } : [];
  });
  if (!pass) return goesOn(withEffects(earlier, ran.steps, false));

  const episode = withEffects(earlier, stepsBefore(ran, pass.step));
  const sight = witness(episode);
  const over: Lesson = { kind: "passed", episode, work: { files: [], commands: [] } };
  if (!sight) return ends(over);
  const isAsItWas = isUnchanged(episode, sight.files);
  const manner = newManner(pass.run, pass.step, isAsItWas);
  if (isAsItWas && manner.length === 0) {
    // A test that passes alone may fail every time among the others.
    const isAsBefore = pass.step.key === pass.run.keys.at(-1) && pass.step.manner === pass.run.manner;
    const isRetry = isAsBefore && isPlainRetry(episode, sight);
    return isRetry ? ends({ kind: "retried", episode, passed: true }, over) : ends(over);
  }

  const { work, deadEnds } = solutionOf(
    { ...episode, commands: [...episode.commands, ...manner] },
    sight.files,
  );
  const tookMs = (episode.part?.atMs ?? ran.atMs) - episode.openedAtMs;
  const change = isNothing(work) ? undefined : changeOf(work, deadEnds, Math.max(0, tookMs));
  // Where commands were run, ignored files are expected to change.
  const hasUnseen = (change?.commands.length === 0 && !episode.part && sight.hasUnseen?.()) || undefined;
  return ends({ kind: "passed", episode, work, change: change && { ...change, hasUnseen } });
}

function isPlainRetry(episode: Episode, sight: Sight): boolean {
  return isUnchanged(episode, sight.files) && !episode.isStirred && !sight.hasUnseen?.();
}

/** The command itself is part of the fix where it was given a variable, or nothing but its launcher is new. */
function newManner(run: FailingRun, step: LineStep, isOtherwiseUnchanged: boolean): string[] {
  if (step.key !== run.keys.at(-1)) return [];
  const isNew =
    step.variables !== run.variables || (isOtherwiseUnchanged && step.launchers !== run.launchers);
  return isNew ? [step.text()] : [];
}

function stepsBefore({ steps }: Ran, step: LineStep | undefined): LineStep[] {
  return steps.slice(0, step ? steps.indexOf(step) : 0);
}

/** On a rerun's own line, a step that the failing line had too is no news. */
function withEffects(episode: Episode, steps: readonly LineStep[], isRerun = true): Episode {
  const known = episode.runs.flatMap(({ keys, others }) => [...keys, ...(isRerun ? others : [])]);
  const effective = steps.filter(({ effect, key }) => effect !== "none" && !known.includes(key));
  const commands = effective.filter(({ effect }) => belongsInFix(effect)).map((step) => step.text());
  return {
    ...episode,
    commands: [...new Set([...episode.commands, ...commands])].slice(-CHANGE.commands),
    isStirred: episode.isStirred || effective.length > 0,
    isVoid: episode.isVoid || steps.some(({ effect }) => effect === "moves"),
  };
}
