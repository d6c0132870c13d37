// What the normal end of a turn means for an agent and its subagents.
//
// waysign may turn the stop down, and keep the agent going with its mail. That must not go on for ever, so
// ordinary mail does it only once in a row: the flag `kept_going` says that the last stop was turned down. A
// reminder or an offer does it regardless, since each needs a new claim or a finished task. Mail that is left
// when the agent does stop is for its waiter, by the rules in coord/waking.ts.
import type { Agent } from "../../../../coord/agents/agent.ts";
import { subagentsOf } from "../../../../coord/agents/agent.ts";
import { endAllCalls, keepBackgroundCalls } from "../../../../coord/agents/calls.ts";
import { hasFlag, setFlag } from "../../../../coord/agents/hook-state.ts";
import { clearNeed } from "../../../../coord/agents/needs.ts";
import type { Board } from "../../../../coord/board.ts";
import { endSubagent } from "../../../../coord/handover.ts";
import type { EventSession, StopEvent } from "../../../../hooks/event.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { offerNextTask } from "../../../work/leading/offer.ts";
import { remindOfClaims } from "../../../work/leading/remind.ts";
import { NOTICE_CHARS_MAX } from "../../../work/mail/limits.ts";
import type { PendingNotice } from "../../../work/mail/notice.ts";
import { mailNotice, mailPointer } from "../../../work/mail/notice.ts";

/**
 * Returns a notice of unread mail if the agent should take another turn for it. Otherwise an agent waits for
 * its person, and a subagent ends unless it is a teammate or awaits a command.
 */
export function handleStop(
  workspace: Workspace,
  agent: Agent,
  event: EventSession & StopEvent,
): PendingNotice | undefined {
  const { board } = workspace;
  const { running, channel } = event;
  if (running && !running.hasSubagents && agent.parentId === null)
    board.write(() => endLostSubagents(board, agent, running.commands));
  const mayContinue = prepareMail(workspace, agent, event);
  return board.write(() => {
    const mail = mayContinue
      ? (!channel && mailNotice(board, agent, NOTICE_CHARS_MAX)) || mailPointer(board, agent)
      : undefined;
    clearNeed(board, agent);
    setFlag(board, agent, "kept_going", mail !== undefined);
    const awaitsCommand = keepBackgroundCalls(board, agent, running?.commands ?? []);
    if (mail && !channel) endAllCalls(board, agent);
    else if (agent.parentId === null || event.isTeammate) endAllCalls(board, agent, "waiting");
    else if (awaitsCommand) endAllCalls(board, agent, "command");
    else endSubagent(board, agent);
    return mail;
  });
}

/** Sends the reminder or the offer that is due at this stop, and returns whether mail may keep the agent going. */
function prepareMail(
  workspace: Workspace,
  agent: Agent,
  { channel, continued, running }: EventSession & StopEvent,
): boolean {
  const { board, config } = workspace;
  if (!config.settings["notices.mail"] || channel === "none") return false;
  // An agent whose subagents still work has only paused, and the host starts its next turn.
  const isPaused = running?.hasSubagents === true;
  if (!isPaused && remindOfClaims(workspace, agent)) return true;
  if (!isPaused && config.settings["tasks.offer_next"] && offerNextTask(board, agent)) return true;
  // Not every host reports that a hook has kept the agent going already, so the board records it too.
  return !continued && !hasFlag(board, agent, "kept_going");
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
