// The agents that a caller can name, as the recipient of mail or of a task.

import type { Agent } from "../../../coord/agents/agent.ts";
import { agentByName, listedAgents, remoteAgentsNamed } from "../../../coord/agents/agent.ts";
import { isLiveAgent } from "../../../coord/agents/liveness.ts";
import type { Board } from "../../../coord/board.ts";
import { isSharing } from "../../../coord/membership.ts";
import { WaysignError } from "../../core/errors.ts";
import { AGENT_NAME_CHARS_MAX, MACHINE_NAME_CHARS_MAX } from "../../core/limits.ts";
import { text } from "../../core/operations/fields.ts";
import { closest } from "../../core/search/spelling.ts";
import { agentView } from "./views.ts";

const NAMES_SHOWN_MAX = 20;

/** An agent of another board is called NAME@MACHINE, and may be given by its name alone if that is clear. */
export const addressField = (description: string) =>
  text(description, AGENT_NAME_CHARS_MAX + MACHINE_NAME_CHARS_MAX + "@-999".length);

/** An agent of this board comes before one of another, which counts only while the board shares its tasks. */
export function agentCalled(board: Board, name: string): Agent | undefined {
  const named = agentByName(board, name);
  if (named && !named.remote) return named;
  if (!isSharing(board)) return undefined;
  const [only, second] = named
    ? [named]
    : remoteAgentsNamed(board, name).filter(({ id }) => isLiveAgent(board, id));
  return second ? undefined : only;
}

export function otherAgents(board: Board, caller: Agent): Agent[] {
  return listedAgents(board).filter(
    (agent) =>
      agent.id !== caller.id && agent.remote?.state !== "unknown" && agentView(board, agent).state !== "gone",
  );
}

/** `effect` is a sentence such as "Nothing was sent." */
export function unknownAgentError(typed: string, others: readonly Agent[], effect: string): WaysignError {
  const names = others.map(({ name }) => name);
  const meant = closest(typed, names);
  const shown = `${names.slice(0, NAMES_SHOWN_MAX).join(", ")}${names.length > NAMES_SHOWN_MAX ? ", …" : ""}`;
  return new WaysignError("not_found", {
    message:
      names.length === 0
        ? "There is no other agent on this board."
        : `No agent has that name. There are: ${shown}.`,
    next: `${effect} ${meant ? `Did you mean ${meant}?` : "See who is here with `waysign status`."}`,
    details: { agents: names },
  });
}
