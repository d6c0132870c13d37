// Learning from an agent at work. Git is asked before the board is locked.
import type { Agent } from "../../../coord/agents/agent.ts";
import { isIgnoredPath } from "../../config/ignored-paths.ts";
import type { Sighting } from "../../knowledge/events.ts";
import type { Fix } from "../../knowledge/knowledge.ts";
import type { Report } from "../../memory/capture/sighting.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type LineStep, readLine } from "../commands/line.ts";
import { fingerprintOf } from "../episode.ts";
import { observe, type Witness } from "../observe.ts";
import { type Baseline, compare, takeBaseline } from "./baseline.ts";
import type { Scene } from "./file-state.ts";
import { takeIn } from "./lessons.ts";
import {
  awaitsBaselineSince,
  baselineOf,
  closeEpisode,
  dropIdleEpisodes,
  episodesOf,
  saveEpisode,
  setBaselines,
  stirOthers,
  voidOthers,
} from "./open-episodes.ts";
import { type Status, statusOf } from "./worktree-git.ts";

export interface Watched extends Report {
  command: string;
  /** Where it failed. That occurrence must be recorded first. */
  sighting: Sighting | undefined;
  beganAtMs: number | undefined;
}

export function saveBaseline(workspace: Workspace, agent: Agent): void {
  const { board, repository } = workspace;
  const failedAtMs = awaitsBaselineSince(board, agent);
  if (!repository || failedAtMs === undefined) return;
  setBaselines(board, agent, JSON.stringify(takeBaseline(sceneOf(workspace), failedAtMs)));
}

/** Returns a new fix that was hard won, if there is one. */
export function watchCommand(workspace: Workspace, agent: Agent, watched: Watched): Fix | undefined {
  const { board, repository, caller, redact } = workspace;
  if (!repository) return undefined;
  const { command, output, sighting, cwd = caller.cwd } = watched;
  const steps = readLine(command, {
    worktree: repository.worktree,
    cwd,
    redact,
    environment: watched.environment,
  });
  const exitCode = watched.hidesExit ? undefined : watched.exitCode;
  const ran = { command, steps, output, exitCode, sighting, atMs: board.world.clock.now().wallMs };
  const open = episodesOf(board, agent);

  // What a line writes before it runs the command is part of the fix.
  const writesFirst = steps
    .slice(
      0,
      steps.findLastIndex(({ doesWork }) => doesWork),
    )
    .some(({ effect }) => effect !== "none" && effect !== "checks");
  const bases = new Map<string, string | undefined>();
  let now: { status: Status | undefined } | undefined;
  const witness: Witness = (episode) => {
    const baseline: Baseline | undefined =
      JSON.parse(baselineOf(board, agent, episode) ?? "null") ?? undefined;
    bases.set(fingerprintOf(episode), baseline?.head);
    now ??= baseline && { status: statusOf(repository) };
    return (
      baseline &&
      now?.status &&
      compare(sceneOf(workspace), baseline, now.status, episode, writesFirst ? undefined : watched.beganAtMs)
    );
  };
  const { episodes, lessons } = observe(open, ran, witness);

  return board.write(() => {
    disturbOthers(workspace, agent, steps);
    const over = open.filter((episode) => !episodes.map(fingerprintOf).includes(fingerprintOf(episode)));
    const closedElsewhere = over.filter((episode) => !closeEpisode(board, agent, episode)).map(fingerprintOf);
    for (const episode of episodes) saveEpisode(board, agent, episode);
    dropIdleEpisodes(board);
    return lessons
      .filter(({ episode }) => !closedElsewhere.includes(fingerprintOf(episode)))
      .map((lesson) => takeIn(workspace, agent, lesson, bases.get(fingerprintOf(lesson.episode))))
      .find(Boolean);
  });
}

function disturbOthers({ board }: Workspace, agent: Agent, steps: readonly LineStep[]): void {
  const effects = steps.map(({ effect }) => effect);
  if (effects.some((effect) => ["moves", "edits", "handles_files", "unknown"].includes(effect)))
    voidOthers(board, agent);
  else if (effects.some((effect) => effect !== "none")) stirOthers(board, agent);
}

function sceneOf(workspace: Workspace): Scene {
  const isIgnored = (path: string): boolean => isIgnoredPath(workspace.config, path);
  return { repository: workspace.requireRepository(), redact: workspace.redact, isIgnored };
}
