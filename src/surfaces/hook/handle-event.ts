// The one handler behind every host.

import type { Agent } from "../../../coord/agents/agent.ts";
import { endAllCalls, hasHiddenSubagent } from "../../../coord/agents/calls.ts";
import { hasFlag, setFlag } from "../../../coord/agents/session.ts";
import type { Board } from "../../../coord/board.ts";
import type { Answer, HostEvent } from "../../../hooks/event.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { keepNotice } from "../../fixes/board-copy/notices.ts";
import { forgetAllTold } from "../../fixes/board-copy/told.ts";
import {
  awaitsBaselineSince,
  hasEpisodesIn,
  hasPartialBaseline,
} from "../../fixes/learning/episodes/open-episodes.ts";
import { wakeDaemon, wakeRadar } from "../../knowledge/daemon/wake.ts";
import { NOTICE_CHARS_MAX } from "../../work/mail/limits.ts";
import { mailNotice, type News } from "../../work/mail/notice.ts";
import { keepWords } from "./session/conversation.ts";
import { type Origin, sessionAgent } from "./session/session-agent.ts";
import { endSession, halt, stop } from "./session/turn-end.ts";
import { afterBackground, afterTool, beforeTool } from "./tools/tool-calls.ts";

type Reply = Answer & News;

const GAP = "\n\n";

/** Calls `send` with what the model should read, if there is news. Returns whether there was. */
export async function handleEvent(
  workspace: Workspace,
  origin: Origin,
  event: HostEvent,
  send: (answer: Answer) => Promise<void>,
): Promise<void> {
  const agent = sessionAgent(workspace, origin, event);
  if (!agent) return;
  const reply = await replyTo(workspace, agent, event);
  if (reply) {
    await send({ kind: reply.kind, text: reply.text });
    workspace.board.write(() => {
      reply.delivered?.();
      keepNotice(workspace.board, agent, event.kind, reply.text);
    });
  }
  if (event.kind !== "session_end") {
    wakeDaemon(workspace);
    wakeRadar(workspace);
    await keepWords(workspace, origin.host.name, event);
  }
}

async function replyTo(workspace: Workspace, agent: Agent, event: HostEvent): Promise<Reply | undefined> {
  const { board } = workspace;
  // The state to compare with is saved before the agent, or its person, can change it.
  if (event.kind !== "after_tool" && awaitsBaselineSince(board, agent))
    await (await import("./tools/learning-steps.ts")).saveBaselineFor(workspace, agent);
  switch (event.kind) {
    case "session_start":
      board.write(() => {
        endAllCalls(board, agent, isAtPrompt(agent, event) ? "waiting" : null);
        forgetAllTold(board, agent);
        setFlag(board, agent, "greeting_due", true);
      });
      return event.channel ? undefined : context([await dueGreeting(workspace, agent)]);
    case "prompt":
      board.write(() => beginTurn(board, agent, event));
      return newsAt(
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
      return newsAt(
        workspace,
        agent,
        event,
        (await afterTool(workspace, agent, event)) ?? (await newFix(workspace, agent, event)),
      );
    case "stop": {
      const mail = board.write(() => stop(workspace, agent, event));
      return mail && { ...mail, kind: "continue" };
    }
    case "halt":
      board.write(() => halt(board, agent, event));
      return undefined;
    case "session_end":
      if (!event.cleared) board.write(() => endSession(board, agent));
      return undefined;
  }
}

/** After a conversation is cleared, resumed, or compacted between turns, nothing happens until its person types. */
function isAtPrompt(agent: Agent, { cleared, resumed }: HostEvent & { kind: "session_start" }): boolean {
  return agent.parentId === null && Boolean(cleared || resumed || agent.activity === "waiting");
}

function beginTurn(board: Board, agent: Agent, { ended, mayBeOurs }: HostEvent & { kind: "prompt" }): void {
  const isFromHost = ended !== undefined;
  // News from the host may come while calls are in flight.
  if (isFromHost && agent.activity === "command") return;
  endAllCalls(board, agent);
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

/** A fix is of use only now. The greeting and mail take the room that it leaves, or wait for the next call. */
async function newsAt(
  workspace: Workspace,
  agent: Agent,
  { channel }: HostEvent,
  fix?: string,
): Promise<Reply | undefined> {
  const { board, config } = workspace;
  const parts: News[] = fix && channel !== "none" ? [{ text: fix }] : [];
  const room = (): number =>
    parts.reduce((left, { text }) => left - text.length - GAP.length, NOTICE_CHARS_MAX);
  if (channel || hasHiddenSubagent(board, agent)) return context(parts);

  const hello = await dueGreeting(workspace, agent);
  if (hello && hello.text.length <= room()) parts.push(hello);
  return context([...parts, config.settings["notices.mail"] ? mailNotice(board, agent, room()) : undefined]);
}

async function dueGreeting(workspace: Workspace, agent: Agent): Promise<News | undefined> {
  const { board, config } = workspace;
  if (!config.settings["notices.greeting"] || !hasFlag(board, agent, "greeting_due")) return undefined;
  return (await import("./session/greeting.ts")).greeting(workspace, agent);
}

function context(maybeParts: readonly (News | undefined)[]): Reply | undefined {
  const parts = maybeParts.filter((part) => part !== undefined);
  if (parts.length === 0) return undefined;
  const delivered = (): void => {
    for (const part of parts) part.delivered?.();
  };
  return { kind: "context", text: parts.map(({ text }) => text).join(GAP), delivered };
}
