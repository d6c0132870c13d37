// What the end of a turn, or of a session, means for an agent and its subagents.

import { type Agent, subagentsOf } from "../../../../coord/agents/agent.ts";
import { endAllCalls, keepBackgroundCalls, setActivity } from "../../../../coord/agents/calls.ts";
import { endSubagent } from "../../../../coord/agents/handover.ts";
import { endAgent } from "../../../../coord/agents/leave.ts";
import { hasFlag, setFlag } from "../../../../coord/agents/session.ts";
import type { Board } from "../../../../coord/board.ts";
import type { Halt, Speaker, Stop } from "../../../../hooks/event.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { NOTICE_CHARS_MAX } from "../../../work/mail/limits.ts";
import { mailNotice, mailPointer, type News } from "../../../work/mail/notice.ts";

/** Returns the mail that should keep it going, if there is any. */
export function stop({ board, config }: Workspace, agent: Agent, event: Speaker & Stop): News | undefined {
  const { running, channel } = event;
  if (running && !running.hasSubagents && agent.parentId === null)
    endLostSubagents(board, agent, running.commands);
  // Not every host says that it was kept going, so the board remembers it too.
  const mayGoOn =
    config.settings["notices.mail"] &&
    channel !== "none" &&
    !event.continued &&
    !hasFlag(board, agent, "kept_going");
  const mail = mayGoOn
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

/** A subagent that is interrupted, or a teammate that is sent home, has no stop of its own. */
function endLostSubagents(board: Board, parent: Agent, commands: readonly string[]): void {
  for (const subagent of subagentsOf(board, parent)) {
    if (!keepBackgroundCalls(board, subagent, commands)) endSubagent(board, subagent);
  }
}

/** It keeps what it holds. So do its subagents, which may have been halted with it. */
export function halt(board: Board, agent: Agent, { isTeammate }: Halt): void {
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
