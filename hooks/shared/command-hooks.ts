// The protocol of Claude Code's hooks, which Codex and Gemini CLI follow with their own tools.

import type {
  AfterToolEvent,
  BackgroundEnd,
  EventDetails,
  HaltEvent,
  HookAnswer,
  HostEvent,
  HostTool,
  Payload,
  PermissionEvent,
  StopEvent,
} from "../event.ts";
import { eventOf, objectOf, textOf, textsOf } from "./payload.ts";

/** The parts of the protocol in which the hosts differ. */
export interface HookDialect {
  /** The kind of each event, by the host's name for it. `init` installs a hook for exactly these. */
  events: Record<string, EventDetails["kind"]>;
  toolOf(name: unknown, input: Payload): HostTool;
  outcomeOf(
    payload: Payload,
  ): Pick<AfterToolEvent, "failed" | "isInBackground" | "backgroundId" | "outputPath" | "result" | "todos">;
  /**
   * The background commands whose end a prompt reports. Undefined if the person wrote the prompt, and not the
   * host.
   */
  backgroundEndsIn?(prompt: string): BackgroundEnd[] | undefined;
  stopOf?(payload: Payload): Pick<StopEvent, "isTeammate" | "running">;
  haltOf?(payload: Payload): Pick<HaltEvent, "cause" | "text">;
  /** For a host that reports prompts in another form than `PermissionRequest`. Undefined ignores the event. */
  permissionOf?(payload: Payload, usual: PermissionEvent): PermissionEvent | undefined;
}

export const COMMON_EVENTS = {
  SessionStart: "session_start",
  UserPromptSubmit: "prompt",
  PreToolUse: "before_tool",
  PostToolUse: "after_tool",
  Stop: "stop",
  SubagentStart: "session_start",
  SubagentStop: "stop",
  SessionEnd: "session_end",
} as const;

/**
 * Gemini CLI puts the hooks' output from the session's start in front of the first prompt, inside these tags.
 */
const HOOK_CONTEXT = /^<hook_context>.*?<\/hook_context>\s*/s;

export function commandHookEvent(dialect: HookDialect, payload: Payload): HostEvent | undefined {
  const [session, subagent] = [textOf(payload.session_id), textOf(payload.agent_id)];
  // A subagent's event without its id is dropped. Otherwise its stop would mark the working parent as
  // waiting.
  if (!subagent && textOf(payload.hook_event_name)?.startsWith("Subagent")) return undefined;
  const names = subagent && subagent !== session ? { session: subagent, parent: session } : { session };
  const paths = { cwd: textOf(payload.cwd), transcript: textOf(payload.transcript_path) };
  return eventOf({ ...names, ...paths }, detailsOf(dialect, payload));
}

function detailsOf(
  { events, toolOf, outcomeOf, backgroundEndsIn, stopOf, haltOf, permissionOf }: HookDialect,
  payload: Payload,
): EventDetails | undefined {
  const kind = events[textOf(payload.hook_event_name) ?? ""];
  const use = {
    tool: toolOf(payload.tool_name, objectOf(payload.tool_input)),
    call: textOf(payload.tool_use_id),
  };
  switch (kind) {
    case "session_start":
      return { kind, cleared: payload.source === "clear", resumed: payload.source === "resume" };
    case "prompt": {
      const text = textOf(payload.prompt)?.replace(HOOK_CONTEXT, "");
      const ended = backgroundEndsIn?.(text ?? "");
      return ended ? { kind, ended } : { kind, text };
    }
    case "before_tool":
      return { kind, ...use };
    case "after_tool":
      return { kind, ...use, ...outcomeOf(payload) };
    case "permission": {
      const text = textsOf([payload.tool_name, JSON.stringify(payload.tool_input)]).join(" ");
      const usual: PermissionEvent = { kind, ...use, text: textOf(text) };
      return permissionOf ? permissionOf(payload, usual) : usual;
    }
    case "stop":
      return {
        kind,
        continued: payload.stop_hook_active === true,
        text: textOf(payload.last_assistant_message ?? payload.prompt_response),
        ...stopOf?.(payload),
      };
    case "halt":
      return { kind, isTeammate: stopOf?.(payload).isTeammate, ...haltOf?.(payload) };
    case "session_end":
      return { kind, cleared: payload.reason === "clear" };
    default:
      return undefined;
  }
}

/** Codex discards an answer with any key beyond these. */
export function commandHookReply(
  { kind, text }: HookAnswer,
  { hook_event_name: hookEventName }: Payload,
): unknown {
  switch (kind) {
    case "context":
      return { hookSpecificOutput: { hookEventName, additionalContext: text } };
    case "deny":
      return {
        hookSpecificOutput: { hookEventName, permissionDecision: "deny", permissionDecisionReason: text },
      };
    case "continue":
      return { decision: "block", reason: text };
  }
}
