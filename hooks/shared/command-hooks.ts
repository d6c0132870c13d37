// The protocol of Claude Code's hooks, which Codex and Gemini CLI follow with their own tools.
import type {
  AfterTool,
  Answer,
  BackgroundEnd,
  Happening,
  HostEvent,
  Payload,
  Stop,
  Tool,
} from "../event.ts";
import { eventOf, objectOf, textOf } from "./payload.ts";

export interface Dialect {
  /** By the host's name for each. `init` installs a hook for exactly these. */
  events: Record<string, Happening["kind"]>;
  toolOf(name: unknown, input: Payload): Tool;
  outcomeOf(
    payload: Payload,
  ): Pick<AfterTool, "failed" | "goesOn" | "backgroundId" | "outputPath" | "result">;
  /** Undefined for a prompt that is the user's, and no news from the host. */
  endedIn?(prompt: string): BackgroundEnd[] | undefined;
  stopOf?(payload: Payload): Pick<Stop, "isTeammate" | "running">;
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

/** Gemini CLI puts what hooks said at the start before the first prompt. */
const HOOK_CONTEXT = /^<hook_context>.*?<\/hook_context>\s*/s;

export function commandHookEvent(dialect: Dialect, payload: Payload): HostEvent | undefined {
  const [session, subagent] = [textOf(payload.session_id), textOf(payload.agent_id)];
  // Taken for its parent's, a subagent's stop would leave the parent waiting in mid-work.
  if (!subagent && textOf(payload.hook_event_name)?.startsWith("Subagent")) return undefined;
  const names = subagent && subagent !== session ? { session: subagent, parent: session } : { session };
  return eventOf({ ...names, cwd: textOf(payload.cwd) }, happeningOf(dialect, payload));
}

function happeningOf(
  { events, toolOf, outcomeOf, endedIn, stopOf }: Dialect,
  payload: Payload,
): Happening | undefined {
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
      const ended = endedIn?.(text ?? "");
      return ended ? { kind, ended } : { kind, text };
    }
    case "before_tool":
      return { kind, ...use };
    case "after_tool":
      return { kind, ...use, ...outcomeOf(payload) };
    case "stop":
      return {
        kind,
        continued: payload.stop_hook_active === true,
        text: textOf(payload.last_assistant_message ?? payload.prompt_response),
        ...stopOf?.(payload),
      };
    case "halt":
      return { kind, isTeammate: stopOf?.(payload).isTeammate };
    case "session_end":
      return { kind, cleared: payload.reason === "clear" };
    default:
      return undefined;
  }
}

/** Codex discards an answer with any key beyond these. */
export function commandHookReply(
  { kind, text }: Answer,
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
