// Works out from a host's event that its agent needs its person, and why.

import { resolve } from "node:path";
import type { Agent } from "../../../coord/agents/agent.ts";
import { subagentsOf } from "../../../coord/agents/agent.ts";
import { callsOf } from "../../../coord/agents/calls.ts";
import { hasFlag, sessionValues, setSessionValues } from "../../../coord/agents/hook-state.ts";
import { closeQuestion } from "../../../coord/agents/needs.ts";
import type { HostEvent, HostTool, PermissionEvent, StopEvent } from "../../../hooks/event.ts";
import { relativeToWorktree } from "../../core/git/repository.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { unignoredPaths } from "../../fixes/capture/ignored.ts";
import { closingQuestion } from "../../work/needs/closing-question.ts";
import type { NewNeed } from "../../work/needs/raise.ts";
import { haltNeed, needLine, REDACTED_CHARS_MAX, raiseNeed } from "../../work/needs/raise.ts";
import type { HookOrigin } from "./session/session-agent.ts";
import { callId, storedCall } from "./tools/tool-calls.ts";

/** A need ends with its turn or its tool call, where those are handled. */
export function recordNeed(workspace: Workspace, origin: HookOrigin, agent: Agent, event: HostEvent): void {
  const need = needAfter(workspace, agent, event);
  if (need) raiseNeed(workspace, agent, need, { isQuiet: origin.isRepeat });
}

function needAfter(workspace: Workspace, agent: Agent, event: HostEvent): NewNeed | undefined {
  if (event.kind === "permission") return promptNeed(workspace, agent, event);
  if (event.kind === "before_tool" && event.tool.kind === "question")
    return { kind: "question", text: event.tool.text, call: callId(event) };
  // A subagent's reply and its halt go to its parent, and not to the person.
  if (agent.parentId !== null) return undefined;
  if (event.kind === "stop") return questionAtStop(workspace, agent, event);
  if (event.kind === "reply") return questionInReply(workspace, agent, event.text);
  if (event.kind !== "halt") return undefined;
  return event.isOutsideTurn ? undefined : haltNeed(event);
}

/**
 * A question stays open until the person answers, since other turns may come between: for another agent's
 * mail, an offer, or the end of a background command. It is a need again whenever the agent comes to rest.
 */
function questionAtStop(workspace: Workspace, agent: Agent, { text }: StopEvent): NewNeed | undefined {
  const { board } = workspace;
  const asked = questionIn(workspace, text ?? "");
  if (asked) keepQuestion(workspace, agent, asked);
  const { open_question: question, question_shown_at: shownAtMs } = sessionValues(board, agent) ?? {};
  if (!question || hasFlag(board, agent, "kept_going")) return undefined;
  const atMs = shownAtMs ?? board.runtime.clock.now().wallMs;
  setSessionValues(board, agent, { question_shown_at: atMs });
  return { kind: "question", text: question, atMs, hasReturned: Boolean(shownAtMs) };
}

/** For a host that reports its replies apart from the stop, and perhaps after it. */
function questionInReply(workspace: Workspace, agent: Agent, reply: string): NewNeed | undefined {
  const asked = questionIn(workspace, reply);
  if (agent.activity === "waiting")
    return asked && !agent.need ? { kind: "question", text: asked } : undefined;
  if (asked) keepQuestion(workspace, agent, asked);
  // A later reply withdraws the question, unless it answers mail for which waysign has turned a stop down.
  else if (!hasFlag(workspace.board, agent, "kept_going")) closeQuestion(workspace.board, agent);
  return undefined;
}

/**
 * A secret may be known only by the lines around it, so the question is taken from the redacted reply. The first
 * look spares most stops the redaction.
 */
function questionIn({ redact }: Workspace, reply: string): string | undefined {
  return closingQuestion(reply) && closingQuestion(redact(reply.slice(-REDACTED_CHARS_MAX)));
}

function keepQuestion(workspace: Workspace, agent: Agent, asked: string): void {
  const question = needLine(workspace, asked);
  if (question !== sessionValues(workspace.board, agent)?.open_question)
    setSessionValues(workspace.board, agent, { open_question: question, question_shown_at: null });
}

function promptNeed(workspace: Workspace, agent: Agent, event: PermissionEvent): NewNeed | undefined {
  const { board } = workspace;
  const { tool } = event;
  // A prompt without a tool adds nothing to one that is known in full, and the host does not say whose it is.
  if (!tool && [agent, ...subagentsOf(board, agent)].some(({ need }) => need?.call !== undefined))
    return undefined;
  const call = event.call ?? (tool && heldUpCall(workspace, agent, tool)) ?? "";
  if (tool?.kind === "question") return { kind: "question", text: tool.text, call };
  return {
    kind: "permission",
    text: (tool && wordsFor(workspace, tool)) ?? event.text ?? "A tool call",
    call,
  };
}

/** Most hosts do not name the call in a prompt. It is the latest in flight that has the same tool. */
function heldUpCall(workspace: Workspace, agent: Agent, tool: HostTool): string | undefined {
  const { text } = storedCall(workspace, tool);
  return callsOf(workspace.board, agent).find((call) => call.kind === tool.kind && call.text === text)?.id;
}

/** Commands and paths that the settings ignore are not shown here either. */
function wordsFor(workspace: Workspace, tool: HostTool): string | undefined {
  // On one line, the end of a comment would not show, and what follows would look like a part of it.
  if (tool.kind === "shell")
    return storedCall(workspace, tool).text.trim().replaceAll("\n", "\\n") || "A command";
  if (tool.kind !== "edit") return undefined;
  const { caller, repository } = workspace;
  const outside = tool.paths.filter(
    (path) => !repository || !relativeToWorktree(repository, resolve(caller.cwd, path)),
  );
  return `Edit ${[...unignoredPaths(workspace, tool.paths), ...outside].join(", ") || "a file"}`;
}
