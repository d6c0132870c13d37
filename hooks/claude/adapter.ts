import type { HostAdapter } from "../event.ts";

const CONTINUATIONS: readonly unknown[] = ["clear", "compact", "resume"];

export const claude: HostAdapter = {
  name: "claude",
  pidVariable: "CLAUDE_PID",

  toEvent({ hook_event_name: event, session_id: session, cwd, source, reason, tool_name: tool }) {
    if (typeof session !== "string" || typeof cwd !== "string" || !session || !cwd) return undefined;
    switch (event) {
      case "SessionStart":
        return { kind: "session_start", session, cwd, continues: CONTINUATIONS.includes(source) };
      case "SessionEnd":
        // After /clear the same agent starts again at once.
        return reason === "clear" ? undefined : { kind: "session_end", session, cwd };
      case "PreToolUse":
        return { kind: "activity", session, cwd, silence: tool === "Bash" ? "command" : null };
      case "Stop":
        return { kind: "activity", session, cwd, silence: "waiting" };
      case "UserPromptSubmit":
      case "PostToolUse":
      case "PostToolUseFailure":
        return { kind: "activity", session, cwd, silence: null };
      default:
        return undefined;
    }
  },

  toReply(payload, notice) {
    return JSON.stringify({
      hookSpecificOutput: { hookEventName: payload.hook_event_name, additionalContext: notice },
    });
  },
};
