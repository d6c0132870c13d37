// What the hook does with one event on one board. Every host's adapter leads here.

import type { Agent } from "../../../coord/agents/agent.ts";
import { hasHiddenSubagent } from "../../../coord/agents/calls.ts";
import { hasFlag, setSessionValues } from "../../../coord/agents/hook-state.ts";
import { clearNeed } from "../../../coord/agents/needs.ts";
import type { HookAnswer, HostAdapter, HostEvent } from "../../../hooks/event.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import {
  awaitsBaselineSince,
  hasEpisodesIn,
  hasPartialBaseline,
} from "../../fixes/learning/episodes/open-episodes.ts";
import { wakeDaemon, wakeRadar } from "../../knowledge/daemon/wake.ts";
import { logNotice } from "../../recall/notices/notice-log.ts";
import { NOTICE_CHARS_MAX } from "../../work/mail/limits.ts";
import { mailNotice, type PendingNotice } from "../../work/mail/notice.ts";
import { captureConversation } from "./session/conversation.ts";
import { type HookOrigin, sessionAgent } from "./session/session-agent.ts";
import { endSession, handleHalt, handleStop } from "./session/turn-end.ts";
import { handlePrompt, handleStart } from "./session/turn-start.ts";
import { afterBackground, afterTool, beforeTool } from "./tools/tool-calls.ts";

type Reply = HookAnswer & PendingNotice;

const GAP = "\n\n";

/**
 * Updates the board for the event, and calls `send` if there is anything for the model to read. Mail and the
 * greeting are marked as delivered only after `send` has succeeded, so a failed write loses neither.
 */
export async function handleEvent(
  workspace: Workspace,
  origin: HookOrigin,
  event: HostEvent,
  send: (answer: HookAnswer) => Promise<void>,
): Promise<void> {
  const agent = sessionAgent(workspace, origin, event);
  if (!agent) return;
  const reply = await replyTo(workspace, origin.host, agent, event);
  if (reply) {
    await send({ kind: reply.kind, text: reply.text });
    workspace.board.write(() => {
      reply.delivered?.();
      logNotice(workspace.board, agent, event.kind, reply.text);
    });
  }
  if (mayRaiseNeed(event))
    (await import("./needs.ts")).recordNeed(workspace, agent, event, origin.isRepeat === true);
  if (event.kind === "session_end") return;
  wakeDaemon(workspace);
  wakeRadar(workspace);
  // The conversation belongs to the project in which it takes place.
  if (!origin.isElsewhere) await captureConversation(workspace, origin.host.name, event);
}

function mayRaiseNeed(event: HostEvent): boolean {
  if (event.kind === "before_tool") return event.tool.kind === "question";
  return event.kind === "stop" || event.kind === "halt" || event.kind === "permission";
}

async function replyTo(
  workspace: Workspace,
  host: HostAdapter,
  agent: Agent,
  event: HostEvent,
): Promise<Reply | undefined> {
  const { board } = workspace;
  // After a failure, the worktree's baseline is saved at the next event, before the agent or its person can
  // change any file. Modules are loaded with `import()` here so that a hook with nothing to do stays fast.
  if (event.kind !== "after_tool" && awaitsBaselineSince(board, agent))
    await (await import("./tools/learning-steps.ts")).saveBaselineFor(workspace, agent);
  switch (event.kind) {
    case "session_start":
      board.write(() => handleStart(board, agent, event));
      return event.channel ? undefined : contextReply([await dueGreeting(workspace, agent)]);
    case "prompt":
      board.write(() => handlePrompt(board, agent, event));
      return noticesAt(
        workspace,
        agent,
        event,
        (await afterBackground(workspace, agent, event)) ?? (await newFix(workspace, agent, event)),
      );
    case "before_tool": {
      // Some hosts do not report a prompt that the person refuses. The agent's next call shows that it is over.
      if (agent.need && (!agent.need.call || !host.worksBesidePrompts)) clearNeed(board, agent);
      const denial = beforeTool(workspace, agent, event);
      if (denial) return { kind: "deny", text: denial };
      if (event.tool.kind === "edit" && hasPartialBaseline(board, agent))
        await (await import("./tools/learning-steps.ts")).saveBeforeEditFor(
          workspace,
          agent,
          event.tool.paths,
        );
      return undefined;
    }
    case "after_tool":
      return noticesAt(
        workspace,
        agent,
        event,
        (await afterTool(workspace, agent, event)) ?? (await newFix(workspace, agent, event)),
      );
    case "permission":
      if (event.transcript) setSessionValues(board, agent, { transcript: event.transcript });
      return undefined;
    case "permission_answered":
      if (agent.need?.kind === "permission") clearNeed(board, agent);
      return undefined;
    case "stop": {
      const mail = board.write(() => handleStop(workspace, agent, event));
      return mail && { ...mail, kind: "continue" };
    }
    case "halt":
      board.write(() => handleHalt(board, agent, event));
      return undefined;
    case "session_end":
      if (!event.cleared) board.write(() => endSession(board, agent));
      return undefined;
  }
}

async function newFix(
  workspace: Workspace,
  agent: Agent,
  { channel }: HostEvent,
): Promise<string | undefined> {
  if (channel || !hasEpisodesIn(workspace.board, agent)) return undefined;
  return (await import("./tools/learning-steps.ts")).newFixFor(workspace, agent);
}

/**
 * Puts a fix, the greeting and mail into one reply. The fix goes first, since it is of use only now. The
 * greeting and mail take the room that is left, or wait for a later event.
 */
async function noticesAt(
  workspace: Workspace,
  agent: Agent,
  { channel }: HostEvent,
  fix?: string,
): Promise<Reply | undefined> {
  const { board, config } = workspace;
  const parts: PendingNotice[] = fix && channel !== "none" ? [{ text: fix }] : [];
  const room = (): number =>
    parts.reduce((left, { text }) => left - text.length - GAP.length, NOTICE_CHARS_MAX);
  // The greeting and mail are delivered only once, so they wait if this answer might not reach this agent.
  if (channel || hasHiddenSubagent(board, agent)) return contextReply(parts);

  const greeting = await dueGreeting(workspace, agent);
  if (greeting && greeting.text.length <= room()) parts.push(greeting);
  return contextReply([
    ...parts,
    config.settings["notices.mail"] ? mailNotice(board, agent, room()) : undefined,
  ]);
}

async function dueGreeting(workspace: Workspace, agent: Agent): Promise<PendingNotice | undefined> {
  const { board, config } = workspace;
  if (!config.settings["notices.greeting"] || !hasFlag(board, agent, "greeting_due")) return undefined;
  return (await import("./session/greeting.ts")).greeting(workspace, agent);
}

function contextReply(maybeParts: readonly (PendingNotice | undefined)[]): Reply | undefined {
  const parts = maybeParts.filter((part) => part !== undefined);
  if (parts.length === 0) return undefined;
  const delivered = (): void => {
    for (const part of parts) part.delivered?.();
  };
  return { kind: "context", text: parts.map(({ text }) => text).join(GAP), delivered };
}
