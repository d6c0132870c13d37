// The one-line facts that a notice gives about a failure besides its fixes: that it was there before the
// agent's change, is flaky, happens on other machines too, or is being worked on by another agent.

import { type Agent, agentById } from "../../../coord/agents/agent.ts";
import { agentState } from "../../../coord/agents/liveness.ts";
import { formatAge, isoTime } from "../../core/time/duration.ts";
import { exactKeysOf } from "../../fingerprint/causes/keys.ts";
import { CAUSES_MAX } from "../../fingerprint/limits.ts";
import type { Failure } from "../../fingerprint/types.ts";
import { sameFailures } from "../../fixes/board-copy/failures/links.ts";
import { isBeingWorkedOn } from "../../fixes/learning/episodes/episode.ts";
import { othersEpisodesOn } from "../../fixes/learning/episodes/open-episodes.ts";
import { inheritedCauses } from "../../fixes/learning/preexisting.ts";
import type { AgentContext } from "../../fixes/learning/worktree.ts";
import { describePreexisting, describeRetries } from "../../fixes/render/phrases.ts";
import type { Packet } from "../packet/packet.ts";
import { describeElsewhere } from "./fix-notice.ts";
import { WORKED_ON_MS_MAX } from "./limits.ts";

/** Who gets a notice. Choosing one needs only the agent's identity, so a preview can make one up. */
export interface NoticeReader extends Pick<AgentContext, "board" | "settings" | "worktree"> {
  agent: Pick<Agent, "id" | "name">;
}

export interface FailureFact {
  /** The key under which the fact is recorded as shown, so that an agent gets it only once. */
  subject: string;
  text: string;
}

const COLLEAGUES_NAMED_MAX = 2;

export function factsAbout(
  context: NoticeReader,
  failure: Failure,
  { retries, elsewhere }: Packet,
): FailureFact[] {
  const { fingerprint, causes = [] } = failure;
  const flaky = retries ? [{ subject: `${fingerprint} is flaky`, text: describeRetries(retries) }] : [];
  // If the output names no cause, the same output elsewhere may be another failure, so it is not mentioned.
  if (causes.length === 0) return flaky;
  return [
    ...preexisting(context, failure),
    ...flaky,
    ...(elsewhere
      ? [{ subject: `${fingerprint} is met elsewhere`, text: describeElsewhere(elsewhere) }]
      : []),
  ];
}

function preexisting(context: NoticeReader, failure: Failure): FailureFact[] {
  const keys = inheritedCauses(context, failure)
    .filter(({ agent }) => agent !== context.agent.name)
    .map(({ key }) => key);
  const causes = failure.causes ?? [];
  const older = causes.filter(({ key }) => keys.includes(key));
  if (older.length === 0) return [];
  const isAll = older.length === causes.length && causes.length < CAUSES_MAX;
  const text = describePreexisting(isAll ? [] : older.map(({ test, text }) => test ?? text));
  return [{ subject: `${older.map(({ key }) => key).sort()} was there before`, text }];
}

/** The agents that are at work on the same failure or cause just now. */
export function colleaguesOn({ board, agent }: NoticeReader, failure: Failure): FailureFact[] {
  const keys = exactKeysOf(failure);
  if (keys.length === 0) return [];
  const now = board.runtime.clock.now();
  return othersEpisodesOn(board, agent, sameFailures(board, failure.fingerprint), keys)
    .filter(
      ({ episode }) =>
        isBeingWorkedOn(episode) &&
        // An agent that has run other commands since, and edited nothing, may have got past the failure
        // unnoticed.
        (episode.commandsSince === 0 || episode.isEdited) &&
        !episode.isPreexisting &&
        now.wallMs - episode.failedAtMs < WORKED_ON_MS_MAX,
    )
    .flatMap(({ agentId, episode }) => {
      const colleague = agentById(board, agentId);
      if (!colleague || agentState(board.runtime, colleague, now) !== "active") return [];
      const since = formatAge(isoTime(episode.openedAtMs), now.wallMs);
      const text = `${colleague.name} is working on it too, since ${since}. You will hear of a fix.`;
      return { subject: `${failure.fingerprint} with ${agentId}`, text };
    })
    .slice(0, COLLEAGUES_NAMED_MAX);
}
