// The one handler behind every host.

import { type Agent, subagentsOf } from "../../coord/agents/agent.ts";
import { endAllCalls, hasHiddenSubagent } from "../../coord/agents/calls.ts";
import { endAgent } from "../../coord/agents/leave.ts";
import { hasFlag, setFlag } from "../../coord/agents/session.ts";
import type { Answer, HostEvent } from "../../hooks/event.ts";
import { NOTICE_CHARS_MAX } from "../base/limits.ts";
import { awaitsBaselineSince, hasEpisodesIn } from "../learning/open-episodes.ts";
import { keepNotice } from "../memory/notices.ts";
import { forgetAllTold } from "../memory/told.ts";
import { wakeDaemon, wakeRadar } from "../sync/daemon/wake.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { keepWords } from "./conversation.ts";
import { mailNotice, mailPointer, type News } from "./mail-notice.ts";
import { type Origin, sessionAgent } from "./session-agent.ts";
import { afterBackground, afterTool, beforeTool } from "./tool-calls.ts";

type Reply = Answer & News;

const GAP = "\n\n";

/** Calls `send` with what the model should read, if there is news. */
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
  if (event.kind === "session_end") return;
  wakeDaemon(workspace);
  wakeRadar(workspace);
  await keepWords(workspace, origin.host.name, event);
}

async function replyTo(workspace: Workspace, agent: Agent, event: HostEvent): Promise<Reply | undefined> {
  const { board } = workspace;
  // The state to compare with is saved before the agent, or its person, can change it.
  if (event.kind !== "after_tool" && awaitsBaselineSince(board, agent))
    await (await import("./learning-steps.ts")).saveBaselineFor(workspace, agent);
  switch (event.kind) {
    case "session_start":
      board.write(() => {
        endAllCalls(board, agent);
        forgetAllTold(board, agent);
        setFlag(board, agent, "greeting_due", true);
      });
      return event.channel ? undefined : context([await dueGreeting(workspace, agent)]);
    case "prompt":
      endAllCalls(board, agent);
      if (!event.mayBeOurs) setFlag(board, agent, "kept_going", false);
      return newsAt(
        workspace,
        agent,
        event,
        (await afterBackground(workspace, agent, event)) ?? (await newFix(workspace, agent, event)),
      );
    case "before_tool": {
      const denial = beforeTool(workspace, agent, event);
      return denial ? { kind: "deny", text: denial } : undefined;
    }
    case "after_tool":
      return newsAt(
        workspace,
        agent,
        event,
        (await afterTool(workspace, agent, event)) ?? (await newFix(workspace, agent, event)),
      );
    case "stop":
      return board.write(() => stop(workspace, agent, event));
    case "session_end":
      if (event.cleared) return undefined;
      board.write(() => {
        for (const ending of [agent, ...subagentsOf(board, agent)]) endAgent(board, ending);
      });
      return undefined;
  }
}

async function newFix(
  workspace: Workspace,
  agent: Agent,
  { channel }: HostEvent,
): Promise<string | undefined> {
  if (channel || !hasEpisodesIn(workspace.board, agent)) return undefined;
  return (await import("./learning-steps.ts")).newFixFor(workspace, agent);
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
  return (await import("./greeting.ts")).greeting(workspace, agent);
}

function context(maybeParts: readonly (News | undefined)[]): Reply | undefined {
  const parts = maybeParts.filter((part) => part !== undefined);
  if (parts.length === 0) return undefined;
  const delivered = (): void => {
    for (const part of parts) part.delivered?.();
  };
  return { kind: "context", text: parts.map(({ text }) => text).join(GAP), delivered };
}

/** Not every host says that it was kept going, so the board remembers it too. */
function stop(
  { board, config }: Workspace,
  agent: Agent,
  event: HostEvent & { kind: "stop" },
): Reply | undefined {
  const mayGoOn = config.settings["notices.mail"] && !event.continued && !hasFlag(board, agent, "kept_going");
  const isSure = !event.channel;
  const mail = mayGoOn
    ? (isSure && mailNotice(board, agent, NOTICE_CHARS_MAX)) || mailPointer(board, agent)
    : undefined;
  setFlag(board, agent, "kept_going", mail !== undefined);
  const goesOn = mail !== undefined && isSure;
  if (!goesOn && agent.parentId !== null) endAgent(board, agent);
  else endAllCalls(board, agent, goesOn ? null : "waiting");
  return mail && { ...mail, kind: "continue" };
}
