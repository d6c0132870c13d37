// What a turn that is cut short, or the end of a session, means for an agent and its subagents.

import { type Agent, subagentsOf } from "../../../../coord/agents/agent.ts";
import { endAllCalls, setActivity } from "../../../../coord/agents/calls.ts";
import { clearNeed } from "../../../../coord/agents/needs.ts";
import type { Board } from "../../../../coord/board.ts";
import { endSubagent } from "../../../../coord/handover.ts";
import { endAgent } from "../../../../coord/leave.ts";
import type { HaltEvent } from "../../../../hooks/event.ts";

/**
 * Handles a turn that was cut short. An agent or a teammate waits and keeps its claims, and any other
 * subagent ends. The halted agent's idle subagents wait too, since they may have been halted with it.
 */
export function handleHalt(board: Board, agent: Agent, { isTeammate }: HaltEvent): void {
  if (agent.parentId !== null) clearNeed(board, agent);
  if (agent.parentId === null || isTeammate) endAllCalls(board, agent, "waiting");
  else endSubagent(board, agent);
  for (const subagent of subagentsOf(board, agent)) {
    // The halt has also closed any prompt that held up a subagent's call.
    if (subagent.activity === null || subagent.need) setActivity(board, subagent, "waiting");
    clearNeed(board, subagent);
  }
}

export function endSession(board: Board, agent: Agent): void {
  for (const subagent of subagentsOf(board, agent)) endAgent(board, subagent);
  if (agent.parentId === null) endAgent(board, agent);
  else endSubagent(board, agent);
}
