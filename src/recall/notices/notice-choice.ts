// Which of the known fixes an agent is told of unasked.

import type { Failure } from "../../fingerprint/types.ts";
import { isMuted } from "../../fixes/board-copy/failures/mutes.ts";
import { fixesByCause } from "../../fixes/board-copy/fixes/fix-copy.ts";
import { offering } from "../../fixes/board-copy/fixes/offer.ts";
import type { Episode } from "../../fixes/learning/episodes/episode.ts";
import { isOfFailure } from "../../fixes/learning/episodes/episode.ts";
import { episodesOf, saveEpisode } from "../../fixes/learning/episodes/open-episodes.ts";
import type { AgentContext } from "../../fixes/learning/worktree.ts";
import type { KnownFix } from "../../fixes/matching/known-fixes.ts";
import type { Fix } from "../../knowledge/knowledge.ts";

/** Best first. A command or a set-up step comes alone, since a second one is mostly another spelling of it. */
export function fixesToTell({ board, agent }: AgentContext, known: readonly KnownFix[]): Fix[] {
  const fitting = known
    .filter(({ fix, misfit }) => !misfit && !isMuted(board, fix.sighting.failure))
    .map(({ fix }) => fix)
    // An agent's own fix that nobody else has needed is most likely its work in progress.
    .filter(({ quietUntil, authorId, approved }) => approved || !quietUntil || authorId !== agent.id)
    .sort((a, b) => Number(b.approved) - Number(a.approved) || b.trust - a.trust);
  const isStep = ({ change }: Fix): boolean => change?.kind === "command" || change?.kind === "setup";
  if (fitting[0]?.change?.kind === "command") return fitting.slice(0, 1);
  return fitting.filter((fix, at) => at === 0 || !isStep(fix) || !fitting.slice(0, at).some(isStep));
}

export function wantsToHear(
  { board, settings }: Pick<AgentContext, "board" | "settings">,
  failure: Failure,
): boolean {
  return settings["notices.fixes"] && !isMuted(board, failure);
}

function episodeOn({ board, agent }: AgentContext, failure: Failure): Episode | undefined {
  return episodesOf(board, agent).find((episode) => isOfFailure(episode, failure));
}

/** With its episode, so that what the agent does next counts as a vote, and no fix is news twice. */
export function noteShown(context: AgentContext, failure: Failure, shown: readonly Fix[]): void {
  const episode = episodeOn(context, failure);
  // One that is withheld for now is still news once a person approves it.
  const offers = offering(context.settings, context.board.surroundings.clock.now().wallMs);
  const known = fixesByCause(context.board, failure)
    .map(({ fix }) => fix)
    .filter(offers);
  if (!episode || known.length + shown.length === 0) return;
  const withVersions = (versions: string[], fixes: readonly Fix[]): string[] => [
    ...new Set([...versions, ...fixes.map(({ versionId }) => versionId)]),
  ];
  saveEpisode(context.board, context.agent, {
    ...episode,
    shown: withVersions(episode.shown, shown),
    considered: withVersions(episode.considered, known),
  });
}
