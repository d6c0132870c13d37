// Claude Code can call a tool of an MCP server as a hook. It then sends no payload, but fills in a template: an
// object arrives as JSON text, and a field that the event lacks as "".
import type { Payload } from "../event.ts";
import { HOOK_TOOL, RESIDENT_TIMEOUT_MS } from "../shared/contract.ts";
import { parseObject } from "../shared/payload.ts";
import { SERVER_NAME } from "../shared/setup-entries.ts";

/** The name that Claude Code gives itself as an MCP client. */
export const CLIENT_NAME = "claude-code";
/** Claude Code adds this to `_meta` when a model calls a tool, and never when a hook does. */
export const MODEL_CALL_ID = "claudecode/toolUseId";

const COMMON = [
  "hook_event_name",
  "session_id",
  "agent_id",
  "cwd",
  "transcript_path",
  "tool_name",
  "tool_input",
  "tool_use_id",
];

/** The events that the server answers, each with the fields that the adapter reads of it. */
export const TOOL_EVENTS: Record<string, string[]> = {
  PreToolUse: COMMON,
  PostToolUse: [...COMMON, "tool_response"],
  PostToolUseFailure: [...COMMON, "error", "is_interrupt"],
};

export function toolHook(fields: readonly string[]): Payload {
  const input = Object.fromEntries(fields.map((field) => [field, `\${${field}}`]));
  const timeout = RESIDENT_TIMEOUT_MS / 1000;
  return { hooks: [{ type: "mcp_tool", server: SERVER_NAME, tool: HOOK_TOOL, input, timeout }] };
}

/** The payload that the program would have got. */
export function payloadOf(filled: Payload): Payload {
  return {
    ...filled,
    tool_input: parseObject(filled.tool_input),
    tool_response: parseObject(filled.tool_response),
    is_interrupt: filled.is_interrupt === "true",
  };
}
