// Written from Cursor's documentation. Cursor itself has not been run.
import type { EventDetails, EventSession, HostAdapter, HostTool, Payload, ShellOutput } from "../event.ts";
import { bothStreams, eventOf, integerOf, parseObject, textOf, textsOf } from "../shared/payload.ts";
import { editTool, shellTool } from "../shared/tools.ts";

/**
 * The events for which `init` installs a hook, each with whether an answer to it reaches the model (see
 * `channel`).
 */
export const EVENTS: Record<string, EventSession["channel"]> = {
  sessionStart: "unsure",
  beforeSubmitPrompt: "none",
  preToolUse: undefined,
  postToolUse: undefined,
  postToolUseFailure: "unsure",
  preCompact: "none",
  afterAgentResponse: "none",
  stop: undefined,
  sessionEnd: "none",
};

export const cursor: HostAdapter = {
  name: "cursor",
  sharesProcess: true,
  // Anything but JSON from a permission hook blocks the action. An object without `permission` neither blocks
  // nor approves it.
  needsReply: () => true,

  toEvent(payload) {
    const eventSession = {
      session: textOf(payload.conversation_id) ?? textOf(payload.session_id),
      // Cursor runs a user's hooks in ~/.cursor, so the process's own folder says nothing about the project.
      cwd: textOf(payload.cwd) ?? textsOf(payload.workspace_roots)[0],
      channel: EVENTS[textOf(payload.hook_event_name) ?? ""],
    };
    return eventOf(eventSession, detailsOf(payload));
  },

  toReply({ kind, text }) {
    if (kind === "deny") return { permission: "deny", agent_message: text, user_message: text };
    return kind === "continue" ? { followup_message: text } : { additional_context: text };
  },
};

function detailsOf(payload: Payload): EventDetails | undefined {
  const use = { tool: toolOf(payload), call: textOf(payload.tool_use_id) };
  switch (payload.hook_event_name) {
    case "sessionStart":
    case "preCompact":
      return { kind: "session_start" };
    case "beforeSubmitPrompt":
      return { kind: "prompt", mayBeOurs: true, text: textOf(payload.prompt) };
    case "preToolUse":
      return { kind: "before_tool", ...use };
    case "postToolUse":
      return { kind: "after_tool", ...use, result: () => finishedResult(payload) };
    case "postToolUseFailure":
      return { kind: "after_tool", ...use, failed: true, result: () => failedResult(payload) };
    case "afterAgentResponse":
      return { kind: "reply", text: textOf(payload.text) ?? "" };
    case "stop":
      if (payload.status === "error") return { kind: "halt", cause: "error" };
      // `loop_count` cannot show whether the last stop was continued, since by the documentation it counts
      // the follow-ups of the whole conversation.
      return { kind: payload.status === "aborted" ? "halt" : "stop" };
    case "sessionEnd":
      return { kind: "session_end" };
    default:
      return undefined;
  }
}

function toolOf({ tool_name: name, tool_input: toolInput }: Payload): HostTool {
  const input = parseObject(toolInput);
  if (name === "Shell") return shellTool(input.command, input.working_directory);
  if (name === "Write" || name === "Delete") return editTool(input.file_path ?? input.path);
  // Cursor names an MCP tool `MCP:claim`, without its server, so any MCP tool is taken for waysign's. That is
  // harmless: the record only serves to tell which agent has made a call that reaches waysign's server.
  const served = /^MCP:(\w+)$/.exec(textOf(name) ?? "")?.[1];
  return served ? { kind: "waysign", name: served, input } : { kind: "other" };
}

function finishedResult({ tool_output: report }: Payload): ShellOutput {
  const { exitCode, stdout, stderr, output } = parseObject(report);
  if (exitCode === undefined) return { output: textOf(report) ?? "", exitCode };
  return { output: bothStreams(stdout ?? output, stderr), exitCode: integerOf(exitCode) };
}

function failedResult(payload: Payload): ShellOutput | undefined {
  const output = textOf(payload.error_message);
  const didFail = payload.failure_type === "error" && !payload.is_interrupt;
  return didFail && output ? { output, exitCode: undefined } : undefined;
}
