import type { HostAdapter, HostTool, Payload, PermissionEvent, ShellOutput } from "../event.ts";
import { commandHookEvent, commandHookReply, type HookDialect } from "../shared/command-hooks.ts";
import { objectOf, textOf, textsOf } from "../shared/payload.ts";
import { PLAN_APPROVAL, questionTool } from "../shared/questions.ts";
import { wholeTodoList } from "../shared/todos.ts";
import { editTool, namedTool, shellTool } from "../shared/tools.ts";
import { lastHaltIn } from "./unreported.ts";

const OUTPUT_START = /^(?:<untrusted_context>\n)?Output: (?:\(empty\))?/;
/** Matches the lines that Gemini CLI appends to a command's output, such as `Exit Code: 1`. */
const TRAILER = /^(?:<\/untrusted_context>|(Exit Code|Signal|Background PIDs|Process Group PGID): (.*))$/;

export const dialect: HookDialect = {
  events: {
    SessionStart: "session_start",
    BeforeAgent: "prompt",
    BeforeTool: "before_tool",
    AfterTool: "after_tool",
    Notification: "permission",
    AfterAgent: "stop",
    SessionEnd: "session_end",
  },
  toolOf,
  permissionOf,
  outcomeOf(payload) {
    const { error, llmContent } = objectOf(payload.tool_response);
    const hasWrittenTodos = payload.tool_name === "write_todos" && !error;
    return {
      failed: Boolean(error),
      result: () => resultOf(textOf(llmContent) ?? ""),
      todos: hasWrittenTodos ? wholeTodoList(objectOf(payload.tool_input).todos, "description") : undefined,
    };
  },
};

export const gemini: HostAdapter = {
  name: "gemini",
  hidesHalts: true,
  toEvent(payload) {
    const event = commandHookEvent(dialect, payload);
    const halt = event?.kind === "stop" ? lastHaltIn(event.transcript) : undefined;
    return event && { ...event, ...halt };
  },
  toReply: (answer, payload) =>
    answer.kind === "context" ? commandHookReply(answer, payload) : { decision: "deny", reason: answer.text },
};

function toolOf(name: unknown, input: Payload): HostTool {
  switch (name) {
    case "run_shell_command":
      return shellTool(input.command, input.dir_path);
    case "replace":
    case "write_file":
      return editTool(input.file_path);
    case "invoke_agent":
      return { kind: "hidden_subagent", input };
    case "ask_user":
      return questionTool(input.questions);
    case "exit_plan_mode":
      return PLAN_APPROVAL;
    default:
      return namedTool(name, input);
  }
}

function permissionOf({ notification_type: kind, details }: Payload): PermissionEvent | undefined {
  if (kind !== "ToolPermission") return undefined;
  const { type, title, command, filePath, serverName, toolName } = objectOf(details);
  switch (type) {
    case "exec":
      return { kind: "permission", tool: shellTool(command) };
    case "edit":
      return { kind: "permission", tool: editTool(filePath) };
    case "mcp":
      return { kind: "permission", text: textsOf([serverName, toolName]).join(": ") };
    // The start of the call has reported these already, with the question's text.
    case "ask_user":
    case "exit_plan_mode":
      return undefined;
    default:
      return { kind: "permission", text: textOf(title) };
  }
}

/**
 * Splits a shell tool's result into output and exit code. Undefined for a command that was cancelled or went
 * to the background, whose result does not start with `Output:`.
 */
export function resultOf(report: string): ShellOutput | undefined {
  if (!OUTPUT_START.test(report)) return undefined;
  const lines = report.replace(OUTPUT_START, "").split("\n");
  const facts = new Map<string | undefined, string | undefined>();
  for (let match = TRAILER.exec(lines.at(-1) ?? ""); match; match = TRAILER.exec(lines.at(-1) ?? "")) {
    if (facts.has(match[1])) break;
    facts.set(match[1], match[2]);
    lines.pop();
  }
  const signal = Number(facts.get("Signal"));
  return {
    output: lines.join("\n"),
    exitCode: Number(facts.get("Exit Code")) || (signal ? 128 + signal : 0),
  };
}
