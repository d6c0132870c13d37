// The adapter for GitHub Copilot CLI. Its payloads do not name their event, which is told by their fields.
import type { EventDetails, HostAdapter, HostEvent, HostTool, Payload, PermissionEvent } from "../event.ts";
import { eventOf, objectOf, parseObject, textOf } from "../shared/payload.ts";
import { PLAN_APPROVAL } from "../shared/questions.ts";
import { editTool, namedTool, patchTool, shellTool } from "../shared/tools.ts";
import { lastReply } from "./last-reply.ts";
import { storedTodosOf, transcriptOf } from "./session-files.ts";
import { runningShellOf, wholeResultOf } from "./shell-report.ts";

/**
 * The events for which `init` installs a hook, each with a field by which its payload is known. Some payloads
 * also have the field of a later row, so the first row that fits decides.
 */
export const EVENTS = {
  postToolUse: "toolResult",
  notification: "notification_type",
  postToolUseFailure: "error",
  preToolUse: "toolArgs",
  subagentStop: "response",
  agentStop: "stopReason",
  subagentStart: "agentName",
  preCompact: "trigger",
  userPromptSubmitted: "prompt",
  sessionStart: "source",
  sessionEnd: "reason",
} as const;

export type EventName = keyof typeof EVENTS;

export const PROJECT_HOOKS_FILE = ".github/hooks/waysign.json";

/** A subagent may work through its parent's to-do list, and reports back in `task` or `read_agent`. */
const TODO_TOOLS: readonly unknown[] = ["sql", "task", "read_agent"];
const PROMPT_NOTIFICATIONS: readonly unknown[] = ["permission_prompt", "elicitation_dialog"];
const PROMPT_MESSAGE = /^(Run command|Edit file): (.*)$/s;

export const copilot: HostAdapter = {
  name: "copilot",
  // `/new` opens another session in the same process, and Esc fires no hook.
  sharesProcess: true,
  hidesHalts: true,
  worksBesidePrompts: true,

  toEvent(payload) {
    const name = (Object.keys(EVENTS) as EventName[]).find((event) => EVENTS[event] in payload);
    return name && namedEvent(name, payload);
  },

  toReply({ kind, text }) {
    if (kind === "deny") return { permissionDecision: "deny", permissionDecisionReason: text };
    return kind === "continue" ? { decision: "block", reason: text } : { additionalContext: text };
  },
};

export function namedEvent(name: EventName, payload: Payload): HostEvent | undefined {
  const main = mainSessionOf(payload);
  const eventSession = {
    // For a subagent, `sessionId` is its own id in some events and its parent's in others.
    session: textOf(payload.agentId) ?? textOf(payload.sessionId),
    parent: textOf(payload.parentAgentId),
    cwd: textOf(payload.cwd),
    transcript: main && transcriptOf(main),
    // The hooks for a start and for its prompt run side by side, so only the prompt's may give notices.
    channel: name === "preCompact" || payload.initialPrompt ? ("none" as const) : undefined,
  };
  return eventOf(eventSession, detailsOf(name, payload));
}

/** Undefined for a subagent's event. */
function mainSessionOf({ sessionId, agentId }: Payload): string | undefined {
  return agentId ? undefined : textOf(sessionId);
}

function detailsOf(name: EventName, payload: Payload): EventDetails | undefined {
  const continued = payload.stop_hook_active === true;
  switch (name) {
    case "sessionStart":
      // Even a resumed session starts only with a prompt, so its agent does not wait as a `resumed` one does.
      return {
        kind: "session_start",
        isGreetedAtPrompt: payload.source !== "resume" && Boolean(payload.initialPrompt),
      };
    case "subagentStart":
    case "preCompact":
      return { kind: "session_start" };
    case "userPromptSubmitted":
      return { kind: "prompt", text: textOf(payload.prompt) };
    case "preToolUse":
      return { kind: "before_tool", tool: toolOf(payload) };
    case "postToolUse":
      return afterTool(payload);
    case "postToolUseFailure":
      return { kind: "after_tool", tool: toolOf(payload), failed: true };
    case "notification":
      return promptOf(payload);
    case "agentStop":
      // A subagent fires this too, just before `subagentStop`, whose answer is the one that counts.
      if (payload.agentId) return undefined;
      return { kind: "stop", continued, text: lastReply(payload) };
    case "subagentStop":
      return { kind: "stop", continued, text: textOf(payload.response) };
    case "sessionEnd":
      return { kind: "session_end" };
  }
}

/** A command that exits with an error still counts as a call that has succeeded. */
function afterTool(payload: Payload): EventDetails {
  const tool = toolOf(payload);
  const { resultType, textResultForLlm } = objectOf(payload.toolResult);
  const report = tool.kind === "shell" ? (textOf(textResultForLlm) ?? "") : "";
  const backgroundId = runningShellOf(report);
  const main = mainSessionOf(payload);
  return {
    kind: "after_tool",
    tool,
    failed: resultType !== "success",
    isInBackground: backgroundId !== undefined,
    backgroundId,
    result: () => wholeResultOf(report),
    todos: main && TODO_TOOLS.includes(payload.toolName) ? storedTodosOf(main) : undefined,
  };
}

/**
 * The event `permissionRequest` cannot serve, since it also fires for calls that a rule allows. A
 * notification comes only with a real prompt, which it describes in words, and never names a subagent.
 */
function promptOf({ notification_type: type, message }: Payload): PermissionEvent | undefined {
  if (!PROMPT_NOTIFICATIONS.includes(type)) return undefined;
  const text = textOf(message);
  const [, action, subject] = PROMPT_MESSAGE.exec(text ?? "") ?? [];
  if (!action) return { kind: "permission", text };
  return { kind: "permission", tool: action === "Run command" ? shellTool(subject) : editTool(subject) };
}

function toolOf({ toolName: name, toolArgs }: Payload): HostTool {
  const input = parseObject(toolArgs);
  switch (name) {
    case "bash":
      return shellTool(input.command);
    case "edit":
    case "create":
      return editTool(input.path);
    case "apply_patch":
      return patchTool(toolArgs);
    case "ask_user":
      return { kind: "question", text: textOf(input.message ?? input.question) ?? "" };
    case "exit_plan_mode":
      return PLAN_APPROVAL;
    default:
      return namedTool(name, input);
  }
}
