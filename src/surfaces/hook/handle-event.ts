// What the hook does with one event on one board. Every host's adapter leads here.

import type { Agent } from "../../../coord/agents/agent.ts";
import { setSessionValues } from "../../../coord/agents/hook-state.ts";
import { clearNeed } from "../../../coord/agents/needs.ts";
import type { HookAnswer, HostEvent } from "../../../hooks/event.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { awaitsBaselineSince, hasPartialBaseline } from "../../fixes/learning/episodes/open-episodes.ts";
import { wakeDaemon, wakeFollower, wakeRadar } from "../../knowledge/daemon/wake.ts";
import { logNotice } from "../../recall/notices/notice-log.ts";
import { followSetting } from "../../work/sharing/setting.ts";
import type { Reply } from "./reply.ts";
import { askedTask, contextReply, dueGreeting, newFix, noticesAt } from "./reply.ts";
import { captureConversation } from "./session/conversation.ts";
import { type HookOrigin, sessionAgent } from "./session/session-agent.ts";
import { endSession, handleHalt } from "./session/turn-end.ts";
import { handlePrompt, handleStart } from "./session/turn-start.ts";
import { afterBackground, afterTool, beforeTool } from "./tools/tool-calls.ts";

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
  const reply = await replyTo(workspace, origin, agent, event);
  if (reply) {
    await send({ kind: reply.kind, text: reply.text });
    workspace.board.write(() => {
      reply.delivered?.();
      logNotice(workspace.board, agent, event.kind, reply.text);
    });
  }
  if (event.kind === "session_end") return;
  wakeDaemon(workspace);
  wakeRadar(workspace);
  followSetting(workspace);
  wakeFollower(workspace);
  // The conversation belongs to the project in which it takes place.
  if (!origin.isElsewhere) await captureConversation(workspace, origin.host.name, event);
}

async function replyTo(
  workspace: Workspace,
  origin: HookOrigin,
  agent: Agent,
  event: HostEvent,
): Promise<Reply | undefined> {
  const { board } = workspace;
  // After a failure, the worktree's baseline is saved at the next event, before the agent or its person can
  // change any file. Modules are loaded with `import()` here so that a hook with nothing to do stays fast.
  if (event.kind !== "after_tool" && awaitsBaselineSince(board, agent))
    await (await import("./tools/learning-steps.ts")).saveBaselineFor(workspace, agent);
  const recordNeed = async (): Promise<void> =>
    (await import("./needs.ts")).recordNeed(workspace, origin, agent, event);
  switch (event.kind) {
    case "session_start":
      board.write(() => handleStart(board, agent, event));
      // Hooks that came with a clone act without `init` or `on`, which is how a repository is otherwise known.
      if (origin.installedFor === "project" && !event.parent)
        (await import("../../core/workspace/known-repositories.ts")).rememberRepository(workspace);
      return event.channel ? undefined : contextReply([await dueGreeting(workspace, agent)]);
    case "prompt":
      board.write(() => handlePrompt(board, agent, event));
      return noticesAt(workspace, agent, event, [
        (await afterBackground(workspace, agent, event)) ?? (await newFix(workspace, agent, event)),
        await askedTask(workspace, agent, event),
      ]);
    case "before_tool": {
      // Some hosts do not report a prompt that the person refuses. The agent's next call shows that it is over.
      if (agent.need && (!agent.need.call || !origin.host.worksBesidePrompts)) clearNeed(board, agent);
      const denial = beforeTool(workspace, agent, event);
      if (denial) return { kind: "deny", text: denial };
      if (event.tool.kind === "question") await recordNeed();
      if (event.tool.kind === "edit" && hasPartialBaseline(board, agent))
        await (await import("./tools/learning-steps.ts")).saveBeforeEditFor(
          workspace,
          agent,
          event.tool.paths,
        );
      return undefined;
    }
    case "after_tool":
      return noticesAt(workspace, agent, event, [
        (await afterTool(workspace, agent, event)) ?? (await newFix(workspace, agent, event)),
      ]);
    case "permission":
      if (event.transcript) setSessionValues(board, agent, { transcript: event.transcript });
      await recordNeed();
      return undefined;
    case "permission_answered":
      if (agent.need?.kind === "permission") clearNeed(board, agent);
      return undefined;
    case "reply":
      await recordNeed();
      return undefined;
    case "stop": {
      const { handleStop } = await import("./session/stop.ts");
      const mail = handleStop(workspace, agent, event);
      await recordNeed();
      return mail && { ...mail, kind: "continue" };
    }
    case "halt":
      // The need comes first, or a waiter could find the agent idle for no reason, and wake it.
      await recordNeed();
      board.write(() => handleHalt(board, agent, event));
      return undefined;
    case "session_end":
      if (!event.cleared) board.write(() => endSession(board, agent));
      return undefined;
  }
}
