// Learning from an agent at work. Git is asked before the board is locked.
import type { Agent } from "../../../coord/agents/agent.ts";
import type { Sighting } from "../../knowledge/events.ts";
import type { Fix } from "../../knowledge/knowledge.ts";
import type { Report } from "../../memory/capture/sighting.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type LineStep, readLine } from "../commands/line.ts";
import { fingerprintOf } from "../episode.ts";
import { observe } from "../observe.ts";
import {
  closeEpisode,
  dropIdleEpisodes,
  episodesOf,
  saveEpisode,
  stirOthers,
  voidOthers,
} from "./open-episodes.ts";

export interface Watched extends Report {
  command: string;
  /** Where it failed. That occurrence must be recorded first. */
  sighting: Sighting | undefined;
  beganAtMs: number | undefined;
}

/** Returns a new fix that was hard won, if there is one. */
export async function watchCommand(
  workspace: Workspace,
  agent: Agent,
  watched: Watched,
): Promise<Fix | undefined> {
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

  // A first failure only opens an episode, and need not load what it takes to judge one.
  const learner =
    open.length > 0
      ? (await import("./witness.ts")).learnerOf(
          workspace,
          agent,
          writesFirst(steps) ? undefined : watched.beganAtMs,
        )
      : undefined;
  const { episodes, lessons } = observe(open, ran, (episode) => learner?.witness(episode));

  return board.write(() => {
    disturbOthers(workspace, agent, steps);
    const over = open.filter((episode) => !episodes.map(fingerprintOf).includes(fingerprintOf(episode)));
    const closedElsewhere = over.filter((episode) => !closeEpisode(board, agent, episode)).map(fingerprintOf);
    for (const episode of episodes) saveEpisode(board, agent, episode);
    dropIdleEpisodes(board);
    return lessons
      .filter(({ episode }) => !closedElsewhere.includes(fingerprintOf(episode)))
      .map((lesson) => learner?.learn(lesson))
      .find(Boolean);
  });
}

/** What a line writes before it runs the command is part of the fix. */
function writesFirst(steps: readonly LineStep[]): boolean {
  const commandAt = steps.findLastIndex(({ doesWork }) => doesWork);
  return steps.slice(0, commandAt).some(({ effect }) => effect !== "none" && effect !== "checks");
}

function disturbOthers({ board }: Workspace, agent: Agent, steps: readonly LineStep[]): void {
  const effects = steps.map(({ effect }) => effect);
  if (effects.some((effect) => ["moves", "edits", "handles_files", "unknown"].includes(effect)))
    voidOthers(board, agent);
  else if (effects.some((effect) => effect !== "none")) stirOthers(board, agent);
}
