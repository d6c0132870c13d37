// The agents that a caller can name, as the recipient of mail or of a task.

import type { Agent } from "../../../coord/agents/agent.ts";
import { listedAgents } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { WaysignError } from "../../core/errors.ts";
import { closest } from "../../core/search/spelling.ts";
import { agentView } from "./views.ts";

const NAMES_SHOWN_MAX = 20;

export function otherAgents(board: Board, caller: Agent): Agent[] {
  return listedAgents(board).filter(
    (agent) => agent.id !== caller.id && agentView(board, agent).state !== "gone",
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
