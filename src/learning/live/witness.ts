// What has changed in an agent's worktree since each of its failures.
import type { Agent } from "../../../coord/agents/agent.ts";
import { isIgnoredPath } from "../../config/ignored-paths.ts";
import type { Fix } from "../../knowledge/knowledge.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { fingerprintOf } from "../episode.ts";
import type { Lesson, Witness } from "../observe.ts";
import { type Baseline, compare, takeBaseline } from "./baseline.ts";
import type { Scene } from "./file-state.ts";
import { takeIn } from "./lessons.ts";
import { awaitsBaselineSince, baselineOf, setBaselines } from "./open-episodes.ts";
import { type Status, statusOf } from "./worktree-git.ts";

export interface Learner {
  witness: Witness;
  /** Returns a new fix that was hard won. */
  learn(lesson: Lesson): Fix | undefined;
}

export function saveBaseline(workspace: Workspace, agent: Agent): void {
  const { board, repository } = workspace;
  const failedAtMs = awaitsBaselineSince(board, agent);
  if (!repository || failedAtMs === undefined) return;
  setBaselines(board, agent, JSON.stringify(takeBaseline(sceneOf(workspace), failedAtMs)));
}

/** For one command. What has changed since `beganAtMs` is that command's own doing. */
export function learnerOf(workspace: Workspace, agent: Agent, beganAtMs: number | undefined): Learner {
  const bases = new Map<string, string | undefined>();
  let now: { status: Status | undefined } | undefined;
  return {
    witness(episode) {
      const baseline: Baseline | undefined =
        JSON.parse(baselineOf(workspace.board, agent, episode) ?? "null") ?? undefined;
      bases.set(fingerprintOf(episode), baseline?.head);
      now ??= baseline && { status: statusOf(workspace.requireRepository()) };
      return baseline && now?.status && compare(sceneOf(workspace), baseline, now.status, episode, beganAtMs);
    },
    learn: (lesson) => takeIn(workspace, agent, lesson, bases.get(fingerprintOf(lesson.episode))),
  };
}

function sceneOf(workspace: Workspace): Scene {
  const isIgnored = (path: string): boolean => isIgnoredPath(workspace.config, path);
  return { repository: workspace.requireRepository(), redact: workspace.redact, isIgnored };
}
