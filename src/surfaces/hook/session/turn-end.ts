// What the end of a turn, or of a session, means for an agent and its subagents.

import { type Agent, subagentsOf } from "../../../../coord/agents/agent.ts";
import { endAllCalls, keepBackgroundCalls, setActivity } from "../../../../coord/agents/calls.ts";
import { hasFlag, setFlag } from "../../../../coord/agents/hook-state.ts";
import type { Board } from "../../../../coord/board.ts";
import { endSubagent } from "../../../../coord/handover.ts";
import { endAgent } from "../../../../coord/leave.ts";
import type { EventSession, HaltEvent, StopEvent } from "../../../../hooks/event.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { NOTICE_CHARS_MAX } from "../../../work/mail/limits.ts";
import { mailNotice, mailPointer, type PendingNotice } from "../../../work/mail/notice.ts";

/**
 * Handles the normal end of a turn. Returns a notice of unread mail if the agent should take another turn for
 * it. Otherwise an agent waits for its person, and a subagent ends unless it is a teammate or awaits a
 * command.
 */
export function handleStop(
  { board, config }: Workspace,
  agent: Agent,
  event: EventSession & StopEvent,
): PendingNotice | undefined {
  const { running, channel } = event;
  if (running && !running.hasSubagents && agent.parentId === null)
    endLostSubagents(board, agent, running.commands);
  // Mail keeps an agent going only once in a row. Not every host reports that a hook has done so already, so
  // the board records it too.
  const mayContinue =
    config.settings["notices.mail"] &&
    channel !== "none" &&
    !event.continued &&
    !hasFlag(board, agent, "kept_going");
  const mail = mayContinue
    ? (!channel && mailNotice(board, agent, NOTICE_CHARS_MAX)) || mailPointer(board, agent)
    : undefined;
  setFlag(board, agent, "kept_going", mail !== undefined);

  const awaitsCommand = keepBackgroundCalls(board, agent, running?.commands ?? []);
  if (mail && !channel) endAllCalls(board, agent);
  else if (agent.parentId === null || event.isTeammate) endAllCalls(board, agent, "waiting");
  else if (awaitsCommand) endAllCalls(board, agent, "command");
  else endSubagent(board, agent);
  return mail;
}

/**
 * Ends the subagents that the host no longer lists, except those with a background command that still runs.
 * The host sends no stop event for a subagent that is interrupted or a teammate that is shut down.
 */
function endLostSubagents(board: Board, parent: Agent, commands: readonly string[]): void {
  for (const subagent of subagentsOf(board, parent)) {
    if (!keepBackgroundCalls(board, subagent, commands)) endSubagent(board, subagent);
  }
}

/**
 * Handles a turn that was cut short. An agent or a teammate waits and keeps its claims, and any other
 * subagent ends. The halted agent's idle subagents wait too, since they may have been halted with it.
 */
export function handleHalt(board: Board, agent: Agent, { isTeammate }: HaltEvent): void {
  if (agent.parentId === null || isTeammate) endAllCalls(board, agent, "waiting");
  else endSubagent(board, agent);
  for (const subagent of subagentsOf(board, agent)) {
    if (subagent.activity === null) setActivity(board, subagent, "waiting");
  }
}

export function endSession(board: Board, agent: Agent): void {
  for (const subagent of subagentsOf(board, agent)) endAgent(board, subagent);
  if (agent.parentId === null) endAgent(board, agent);
  else endSubagent(board, agent);
}
