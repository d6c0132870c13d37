// What each lesson writes: a fix, a vote, or a retry.
import type { Agent } from "../../../coord/agents/agent.ts";
import { HARD_WON } from "../../base/limits.ts";
import type { Change } from "../../knowledge/change.ts";
import type { Fix } from "../../knowledge/knowledge.ts";
import { emit, sourceOf } from "../../memory/emit.ts";
import { isMetByOthers } from "../../memory/encounters.ts";
import { fixById, fixesFor } from "../../memory/fix-copy.ts";
import { observedFix } from "../../memory/observed.ts";
import { isInUse } from "../../memory/offer.ts";
import { hasFailedFor, noteOutcome } from "../../memory/votes.ts";
import { presumedProjectId } from "../../sync/project-id.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { completesFix, followsFix } from "../changes/applied.ts";
import { fingerprintOf } from "../episode.ts";
import type { Lesson } from "../observe.ts";

/** Returns a new fix that was hard won, and so is worth its author's reason. */
export function takeIn(
  workspace: Workspace,
  agent: Agent,
  lesson: Lesson,
  base: string | undefined,
): Fix | undefined {
  const { board } = workspace;
  const { episode } = lesson;
  const fingerprint = fingerprintOf(episode);
  if (lesson.kind === "retried") {
    const source = sourceOf(agent, board.world.clock.now().wallMs);
    emit(board, { kind: "retry", payload: { ...source, fingerprint, passed: lesson.passed } });
    return undefined;
  }

  const known = fixesFor(board, fingerprint);
  const shown = known.filter(({ versionId }) => episode.shown.includes(versionId));
  if (lesson.kind === "came_back") {
    for (const fix of shown) if (completesFix(fix, lesson.work)) noteOutcome(board, agent, fix, "failure");
    return undefined;
  }

  const { work, change } = lesson;
  const isHonest = change?.doubt !== "tests_weakened";
  // One that has failed for this agent was not enough, even if it is still in place.
  const followed = known.filter(
    (fix) => isHonest && followsFix(fix, work) && !hasFailedFor(board, agent, fix),
  );
  for (const fix of followed) noteOutcome(board, agent, fix, "success");
  for (const fix of shown) if (!followed.includes(fix)) noteOutcome(board, agent, fix, "unknown");
  // A fix that is withheld must not keep a better one from being learned.
  const isKnown = followed.some(isInUse);
  const learned = change && !isKnown ? learn(workspace, agent, lesson, { ...change, base }) : undefined;
  const isHardWon =
    episode.tries >= HARD_WON.tries || (episode.tries > 1 && (change?.tookMs ?? 0) >= HARD_WON.ms);
  return isHardWon && isHonest ? learned : undefined;
}

function learn(workspace: Workspace, agent: Agent, { episode }: Lesson, change: Change): Fix | undefined {
  const { board, config } = workspace;
  const nowMs = board.world.clock.now().wallMs;
  const payload = observedFix(
    {
      projectId: presumedProjectId(workspace),
      sighting: episode.sighting,
      change,
      source: sourceOf(agent, nowMs),
      authorId: agent.id,
      isWanted: isMetByOthers(board, agent, fingerprintOf(episode)),
    },
    config.settings,
    nowMs,
  );
  if (fixById(board, payload.fixId)) return undefined;
  emit(board, { kind: "fix", payload });
  return fixById(board, payload.fixId);
}
