// The second step of a notice: recording on the board what an agent is shown. This keeps a notice from coming
// twice, and lets what the agent does next count as a vote on the fixes that it saw.

import type { Failure } from "../../fingerprint/types.ts";
import { fixesByCause } from "../../fixes/board-copy/fixes/fix-copy.ts";
import { offerFilter } from "../../fixes/board-copy/fixes/offer.ts";
import { isOfFailure } from "../../fixes/learning/episodes/episode.ts";
import { episodesOf, saveEpisode } from "../../fixes/learning/episodes/open-episodes.ts";
import type { AgentContext } from "../../fixes/learning/worktree.ts";
import type { Occurrence } from "../../knowledge/model/events.ts";
import type { Fix } from "../../knowledge/model/fixes.ts";
import { markShownOnce } from "../../work/shown-notices.ts";
import type { FailureLookup, NoticeChoice } from "./notice-choice.ts";

/**
 * The key under which a fix is recorded as shown. It holds the version, so that a revised fix is shown again.
 */
const subjectOf = ({ id, version }: Fix): string => `${id} ${version}`;

/**
 * Records the choice as shown, and returns it without the parts that the agent had been shown before.
 * Checking and recording share one transaction, so that two hooks that run at once cannot both show the same
 * part.
 */
export function recordNotice(
  context: AgentContext,
  { occurrence: { failure }, command }: FailureLookup,
  { fixes, facts, playbook, pitfall, fixRequest, namesOnly }: NoticeChoice,
): NoticeChoice {
  const { board, agent } = context;
  const recordIfNew = (subject: string): boolean => markShownOnce(board, agent, subject, command);
  return board.write(() => {
    addToEpisode(context, failure, fixes);
    return {
      fixes: fixes.filter((fix) => recordIfNew(subjectOf(fix))),
      facts: facts.filter(({ subject }) => recordIfNew(subject)),
      playbook: playbook && recordIfNew(`playbook ${playbook.card.id}`) ? playbook : undefined,
      pitfall: pitfall && recordIfNew(pitfall.id) ? pitfall : undefined,
      fixRequest: fixRequest && recordIfNew(failure.fingerprint) ? fixRequest : undefined,
      namesOnly,
    };
  });
}

/** Records fixes that are shown some time after the failure, because they have only now appeared. */
export function recordNewFixes(context: AgentContext, occurrence: Occurrence, fixes: readonly Fix[]): void {
  const { board, agent } = context;
  board.write(() => {
    addToEpisode(context, occurrence.failure, fixes);
    for (const fix of fixes) markShownOnce(board, agent, subjectOf(fix), occurrence.command ?? "");
  });
}

/**
 * Saves with the agent's episode which fixes it was shown, and which were on offer and so are no longer new.
 */
function addToEpisode(
  { board, agent, settings }: AgentContext,
  failure: Failure,
  shown: readonly Fix[],
): void {
  const episode = episodesOf(board, agent).find((one) => isOfFailure(one, failure));
  // A fix that is withheld for now is left out, so that it still counts as new once a person approves it.
  const offered = fixesByCause(board, failure)
    .map(({ fix }) => fix)
    .filter(offerFilter(settings, board.runtime.clock.now().wallMs));
  if (!episode || offered.length + shown.length === 0) return;
  const withVersions = (versions: string[], fixes: readonly Fix[]): string[] => [
    ...new Set([...versions, ...fixes.map(({ versionId }) => versionId)]),
  ];
  saveEpisode(board, agent, {
    ...episode,
    shown: withVersions(episode.shown, shown),
    considered: withVersions(episode.considered, offered),
  });
}
