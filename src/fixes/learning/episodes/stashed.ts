// What becomes of an episode while its agent's work is in the stash, and when that comes back.

import { sharesCause } from "../../../fingerprint/causes/keys.ts";
import { runsTests } from "../commands/effects.ts";
import type { StashState } from "../commands/stash.ts";
import type { EndedCommand, Observed } from "../observe.ts";
import type { Episode } from "./episode.ts";

/** The worktree is not the agent's own just now, so nothing is a fix or a dead end. */
export function whileStashed(
  open: readonly Episode[],
  { sighting: occurrence, steps }: EndedCommand,
): Observed {
  const failure = occurrence?.failure;
  const isOfCode =
    failure && (failure.category === "test" || failure.category === "diagnostic" || steps.some(runsTests));
  const episodes = open.map((episode) => ({
    ...episode,
    commandsSince: episode.commandsSince + Number(episode.isStashed === true),
    isPreexisting: episode.isPreexisting || (isOfCode && sharesCause(episode.sighting.failure, failure)),
  }));
  return { episodes, lessons: isOfCode ? [{ kind: "preexisting", failure }] : [] };
}

export function afterStash(episode: Episode, { steps, atMs }: EndedCommand, { after }: StashState): Episode {
  const [stashes, unstashes] = ["stashes", "unstashes"].map((effect) =>
    steps.some((step) => step.effect === effect),
  );
  if (episode.openedAtMs === atMs || (!stashes && !unstashes)) return episode;
  // Work that was stashed before the failure is no part of its fix, and cannot be told from that once it is back.
  const isVoid = episode.isVoid || (!stashes && !episode.isStashed);
  return { ...episode, isVoid, isStashed: after, isEdited: !after, commandsSince: 0 };
}
