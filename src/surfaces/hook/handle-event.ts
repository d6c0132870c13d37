// What the hook does with one event on one board. Every host's adapter leads here.

import type { Agent } from "../../../coord/agents/agent.ts";
import { endAllCalls, hasHiddenSubagent } from "../../../coord/agents/calls.ts";
import { hasFlag, setFlag } from "../../../coord/agents/hook-state.ts";
import type { Board } from "../../../coord/board.ts";
import type { HookAnswer, HostEvent } from "../../../hooks/event.ts";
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
import { clearAllShown } from "../../work/shown-notices.ts";
import { captureConversation } from "./session/conversation.ts";
import { type HookOrigin, sessionAgent } from "./session/session-agent.ts";
import { endSession, handleHalt, handleStop } from "./session/turn-end.ts";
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
  const reply = await replyTo(workspace, agent, event);
  if (reply) {
    await send({ kind: reply.kind, text: reply.text });
    workspace.board.write(() => {
      reply.delivered?.();
      logNotice(workspace.board, agent, event.kind, reply.text);
    });
  }
  if (event.kind !== "session_end") {
    wakeDaemon(workspace);
    wakeRadar(workspace);
    await captureConversation(workspace, origin.host.name, event);
  }
}

async function replyTo(workspace: Workspace, agent: Agent, event: HostEvent): Promise<Reply | undefined> {
  const { board } = workspace;
  // After a failure, the worktree's baseline is saved at the next event, before the agent or its person can
  // change any file. Modules are loaded with `import()` here so that a hook with nothing to do stays fast.
  if (event.kind !== "after_tool" && awaitsBaselineSince(board, agent))
    await (await import("./tools/learning-steps.ts")).saveBaselineFor(workspace, agent);
  switch (event.kind) {
    case "session_start":
      board.write(() => {
        endAllCalls(board, agent, isAtPrompt(agent, event) ? "waiting" : null);
        clearAllShown(board, agent);
        setFlag(board, agent, "greeting_due", true);
      });
      return event.channel ? undefined : contextReply([await dueGreeting(workspace, agent)]);
    case "prompt":
      board.write(() => beginTurn(board, agent, event));
      return noticesAt(
        workspace,
        agent,
        event,
        (await afterBackground(workspace, agent, event)) ?? (await newFix(workspace, agent, event)),
      );
    case "before_tool": {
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

/**
 * Whether the agent waits for its person after this start. It does when the conversation was cleared,
 * resumed, or compacted between two turns.
 */
function isAtPrompt(agent: Agent, { cleared, resumed }: HostEvent & { kind: "session_start" }): boolean {
  return agent.parentId === null && Boolean(cleared || resumed || agent.activity === "waiting");
}

function beginTurn(board: Board, agent: Agent, { ended, mayBeOurs }: HostEvent & { kind: "prompt" }): void {
  const isFromHost = ended !== undefined;
  // The host may report a background command's end in mid-turn, and the calls in flight then go on.
  if (isFromHost && agent.activity === "command") return;
  endAllCalls(board, agent);
  // Only a prompt from the person allows mail to keep the agent going once more at its next stop.
  if (!isFromHost && !mayBeOurs) setFlag(board, agent, "kept_going", false);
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
