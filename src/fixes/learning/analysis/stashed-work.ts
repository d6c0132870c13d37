// Updates episodes around `git stash`. Agents stash their work to see whether a failure happens without it.

import { sharesCause } from "../../../fingerprint/causes/keys.ts";
import { runsTests } from "../commands/effects.ts";
import type { StashState } from "../commands/stash.ts";
import type { Episode } from "../episodes/episode.ts";
import type { EpisodeUpdate, FinishedCommand } from "./types.ts";

/**
 * Handles a command that ran while the agent's work was stashed. Its result is no fix and no dead end, but a
 * failure of tests or of a compiler is recorded as pre-existing.
 */
export function whileStashed(
  open: readonly Episode[],
  { occurrence, steps }: FinishedCommand,
): EpisodeUpdate {
  const failure = occurrence?.failure;
  const isOfCode =
    failure && (failure.category === "test" || failure.category === "diagnostic" || steps.some(runsTests));
  const episodes = open.map((episode) => ({
    ...episode,
    commandsSince: episode.commandsSince + Number(episode.isStashed === true),
    isPreexisting: episode.isPreexisting || (isOfCode && sharesCause(episode.sighting.failure, failure)),
  }));
  return { episodes, findings: isOfCode ? [{ kind: "preexisting", failure }] : [] };
}

export function afterStash(
  episode: Episode,
  { steps, atMs }: FinishedCommand,
  { after }: StashState,
): Episode {
  const [stashes, unstashes] = ["stashes", "unstashes"].map((effect) =>
    steps.some((step) => step.effect === effect),
  );
  if (episode.openedAtMs === atMs || (!stashes && !unstashes)) return episode;
  // The agent popped a stash from before the failure. That work is no part of the fix and cannot be separated
  // from it, so the episode becomes void.
  const isVoid = episode.isVoid || (!stashes && !episode.isStashed);
  return { ...episode, isVoid, isStashed: after, isEdited: !after, commandsSince: 0 };
}
