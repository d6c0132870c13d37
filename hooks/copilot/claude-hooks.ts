// Copilot CLI also runs the hooks in a project's .claude/settings.json. It then gives events and tools Claude
// Code's names and spells its fields in snake case, but expects its own kind of reply.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { HostAdapter, Payload } from "../event.ts";
import { objectOf, textOf } from "../shared/payload.ts";
import { copilot, type EventName, namedEvent, PROJECT_HOOKS_FILE } from "./adapter.ts";

const EVENT_NAMES = new Map<unknown, EventName>([
  ["SessionStart", "sessionStart"],
  ["UserPromptSubmit", "userPromptSubmitted"],
  ["PreToolUse", "preToolUse"],
  ["PostToolUse", "postToolUse"],
  ["PostToolUseFailure", "postToolUseFailure"],
  ["Notification", "notification"],
  ["Stop", "agentStop"],
  ["SubagentStop", "subagentStop"],
  ["SessionEnd", "sessionEnd"],
]);

const TOOL_NAMES = new Map<unknown, string>([
  ["Bash", "bash"],
  ["Edit", "edit"],
  ["Write", "create"],
  ["Agent", "task"],
  ["AskUserQuestion", "ask_user"],
]);

export const copilotThroughClaude: HostAdapter = {
  ...copilot,
  toEvent(payload) {
    const name = EVENT_NAMES.get(payload.hook_event_name);
    const event = name && !hasOwnHooks(payload) ? namedEvent(name, inOwnSpelling(payload)) : undefined;
    // Nobody has connected this host, so waysign answers its tool calls and leaves its turns alone.
    return event && (name === "preToolUse" || name === "postToolUse" ? event : { ...event, channel: "none" });
  },
};

/**
 * Only Copilot CLI's payloads have a `timestamp`. Its environment variables would prove nothing, since a
 * Claude Code that was started from it inherits them.
 */
export function isFromCopilot(payload: Payload): boolean {
  return "timestamp" in payload;
}

/**
 * Whether the project also has waysign's hooks for Copilot CLI, which then handle the event. The board tells
 * a user's hooks from a project's by itself, but not two of the project's.
 */
function hasOwnHooks({ cwd }: Payload): boolean {
  const project = process.env.COPILOT_PROJECT_DIR ?? textOf(cwd);
  return project !== undefined && existsSync(join(project, PROJECT_HOOKS_FILE));
}

function inOwnSpelling(payload: Payload): Payload {
  const { tool_name: tool, tool_input: input } = payload;
  const result = objectOf(payload.tool_result);
  return {
    sessionId: payload.session_id,
    agentId: payload.agent_id,
    parentAgentId: payload.parent_agent_id,
    // A notification keeps its own spelling of these three.
    ...payload,
    transcriptPath: payload.transcript_path,
    response: payload.last_assistant_message,
    // A patch is also called `Edit`, and its input is the patch's text.
    toolName: tool === "Edit" && typeof input === "string" ? "apply_patch" : (TOOL_NAMES.get(tool) ?? tool),
    toolArgs: input,
    toolResult: { resultType: result.result_type, textResultForLlm: result.text_result_for_llm },
  };
}
