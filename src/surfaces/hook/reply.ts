// Gathers what an agent is shown at a prompt or after a tool call, within one bound.

import type { Agent } from "../../../coord/agents/agent.ts";
import { hasHiddenSubagent } from "../../../coord/agents/calls.ts";
import { hasFlag } from "../../../coord/agents/hook-state.ts";
import { notify } from "../../../coord/mail.ts";
import { hasOpenTasks } from "../../../coord/tasks/task.ts";
import type { HookAnswer, HostEvent } from "../../../hooks/event.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { hasEpisodesIn } from "../../fixes/learning/episodes/open-episodes.ts";
import { NOTICE_CHARS_MAX } from "../../work/mail/limits.ts";
import type { PendingNotice } from "../../work/mail/notice.ts";
import { mailNotice } from "../../work/mail/notice.ts";
import type { PromptEvent } from "./session/turn-start.ts";
import { isFromPerson } from "./session/turn-start.ts";

export type Reply = HookAnswer & PendingNotice;

const GAP = "\n\n";

/** Where an answer to a prompt cannot reach the model, the notice is sent as mail, for the next tool call. */
export async function askedTask(
  workspace: Workspace,
  agent: Agent,
  event: PromptEvent,
): Promise<string | undefined> {
  const { board, config } = workspace;
  const isWanted = config.settings["notices.tasks"] && agent.parentId === null && isFromPerson(event);
  if (!isWanted || !event.text || !hasOpenTasks(board)) return undefined;
  const { askedTaskNotice } = await import("../../work/leading/prompt-notice.ts");
  const notice = askedTaskNotice(workspace, agent, event.text);
  if (!notice || !event.channel) return notice;
  notify(board, agent.id, notice);
  return undefined;
}

export async function newFix(
  workspace: Workspace,
  agent: Agent,
  { channel }: HostEvent,
): Promise<string | undefined> {
  if (channel || !hasEpisodesIn(workspace.board, agent)) return undefined;
  return (await import("./tools/learning-steps.ts")).newFixFor(workspace, agent);
}

/**
 * Puts `urgent` texts, such as a fix, into one reply with the greeting and mail. Those go first, since they
 * are of use only now. The greeting and mail take the room that is left, or wait for a later event.
 */
export async function noticesAt(
  workspace: Workspace,
  agent: Agent,
  { channel }: HostEvent,
  urgent: readonly (string | undefined)[],
): Promise<Reply | undefined> {
  const { board, config } = workspace;
  const parts: PendingNotice[] = channel === "none" ? [] : urgent.flatMap((text) => (text ? [{ text }] : []));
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

export async function dueGreeting(workspace: Workspace, agent: Agent): Promise<PendingNotice | undefined> {
  const { board, config } = workspace;
  if (!config.settings["notices.greeting"] || !hasFlag(board, agent, "greeting_due")) return undefined;
  return (await import("./session/greeting.ts")).greeting(workspace, agent);
}

export function contextReply(maybeParts: readonly (PendingNotice | undefined)[]): Reply | undefined {
  const parts = maybeParts.filter((part) => part !== undefined);
  if (parts.length === 0) return undefined;
  const delivered = (): void => {
    for (const part of parts) part.delivered?.();
  };
  return { kind: "context", text: parts.map(({ text }) => text).join(GAP), delivered };
}
