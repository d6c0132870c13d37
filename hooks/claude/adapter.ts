import type { HostAdapter } from "../event.ts";

const CONTINUATIONS: readonly unknown[] = ["clear", "compact", "resume"];

export const claude: HostAdapter = {
  name: "claude",
  pidVariable: "CLAUDE_PID",

  toEvent({ hook_event_name: event, session_id: session, cwd, source }) {
    if (typeof session !== "string" || typeof cwd !== "string" || !session || !cwd) return undefined;
    switch (event) {
      case "SessionStart":
        return { kind: "session_start", session, cwd, continues: CONTINUATIONS.includes(source) };
      case "UserPromptSubmit":
      case "PreToolUse":
      case "PostToolUse":
      case "PostToolUseFailure":
        return { kind: "activity", session, cwd };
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
