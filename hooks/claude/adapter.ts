import { copilotThroughClaude, isFromCopilot } from "../copilot/claude-hooks.ts";
import type {
  HaltEvent,
  HostAdapter,
  HostTool,
  Payload,
  PermissionEvent,
  ShellOutput,
  TodoUpdate,
} from "../event.ts";
import {
  COMMON_EVENTS,
  commandHookEvent,
  commandHookReply,
  type HookDialect,
} from "../shared/command-hooks.ts";
import { readFileEnd, SAVED_OUTPUT_BYTES_MAX } from "../shared/file-end.ts";
import { bothStreams, objectOf, textOf } from "../shared/payload.ts";
import { PLAN_APPROVAL, questionTool } from "../shared/questions.ts";
import { todoStatus, wholeTodoList } from "../shared/todos.ts";
import { editTool, namedTool, shellTool } from "../shared/tools.ts";
import { backgroundEndsIn, stopOf } from "./background.ts";

const EXIT_LINE = /^Exit code (\d+)(?:\n|$)/;
const LIMIT_ERRORS: readonly unknown[] = ["rate_limit", "billing_error"];
const PROMPT_NOTIFICATIONS: readonly unknown[] = ["permission_prompt", "elicitation_dialog"];

export const dialect: HookDialect = {
  events: {
    ...COMMON_EVENTS,
    PostToolUseFailure: "after_tool",
    PermissionRequest: "permission",
    Notification: "permission",
    Interrupt: "halt",
    StopFailure: "halt",
  },
  toolOf,
  backgroundEndsIn,
  stopOf,
  haltOf,
  permissionOf,
  outcomeOf(payload) {
    const failed = payload.hook_event_name === "PostToolUseFailure";
    const response = objectOf(payload.tool_response);
    const isInBackground = !failed && runsInBackground(payload.tool_name, response);
    const result = () => {
      if (isInBackground) return undefined;
      return failed ? failedResult(payload) : passedResult(response);
    };
    const backgroundId = textOf(response.backgroundTaskId ?? response.taskId);
    return {
      failed,
      isInBackground,
      backgroundId,
      outputPath: textOf(response.backgroundOutputPath),
      result,
      todos: failed ? undefined : todosOf(payload.tool_name, objectOf(payload.tool_input), response),
    };
  },
};

export const claude: HostAdapter = {
  name: "claude",
  pidVariable: "CLAUDE_PID",
  toEvent: (payload) => (isFromCursor(payload) ? undefined : commandHookEvent(dialect, payload)),
  toReply: commandHookReply,
  needsReply: isFromCursor,
  actualHost: (payload) => (isFromCopilot(payload) ? copilotThroughClaude : undefined),
};

/**
 * Cursor also runs Claude Code's hooks. Those calls are ignored, since its own hooks report the same events.
 */
function isFromCursor(payload: Payload): boolean {
  return "cursor_version" in payload;
}

function toolOf(name: unknown, input: Payload): HostTool {
  switch (name) {
    case "Bash":
    case "Monitor":
      return shellTool(input.command);
    case "Edit":
    case "MultiEdit":
    case "Write":
    case "NotebookEdit":
      return editTool(input.file_path, input.notebook_path);
    case "AskUserQuestion":
      return questionTool(input.questions);
    case "ExitPlanMode":
      return PLAN_APPROVAL;
    default:
      return namedTool(name, input);
  }
}

/** `StopFailure` names its error, as `rate_limit` or `server_error`. `Interrupt` has none. */
function haltOf({ error, last_assistant_message: message }: Payload): Pick<HaltEvent, "cause" | "text"> {
  if (!error) return {};
  return { cause: LIMIT_ERRORS.includes(error) ? "limit" : "error", text: textOf(message) ?? textOf(error) };
}

/**
 * A `Notification` follows a `PermissionRequest` after some seconds, and names no tool. It is the only sign of
 * other prompts, such as one from the sandbox or from an MCP server.
 */
function permissionOf(payload: Payload, usual: PermissionEvent): PermissionEvent | undefined {
  if (payload.hook_event_name !== "Notification") return usual;
  const isPrompt = PROMPT_NOTIFICATIONS.includes(payload.notification_type);
  return isPrompt ? { kind: "permission", text: textOf(payload.message) } : undefined;
}

function todosOf(tool: unknown, input: Payload, response: Payload): TodoUpdate | undefined {
  if (tool === "TodoWrite") return wholeTodoList(input.todos, "content");
  if ((tool !== "TaskCreate" && tool !== "TaskUpdate") || response.success === false) return undefined;
  const id = textOf(input.taskId ?? objectOf(response.task).id);
  const change = { text: textOf(input.subject), status: todoStatus(input.status) };
  return id === undefined ? undefined : { isWholeList: false, items: [{ id, ...change }] };
}

/**
 * The result in a `PostToolUseFailure` payload, whose error starts with a line such as `Exit code 1`. Without
 * that line, the command never ran or was killed by the host.
 */
export function failedResult({ error, is_interrupt: wasInterrupted }: Payload): ShellOutput | undefined {
  const text = textOf(error) ?? "";
  const [line, code] = EXIT_LINE.exec(text) ?? [];
  return line && !wasInterrupted ? { output: text.slice(line.length), exitCode: Number(code) } : undefined;
}

/** Whether the command was started in the background, or was moved there when it reached its timeout. */
export function runsInBackground(tool: unknown, response: Payload): boolean {
  return tool === "Monitor" || Boolean(response.backgroundTaskId);
}

/**
 * The result of a command that exited with 0. Claude Code shows the model only the start of a long output and
 * saves all of it in a file, so that file is preferred.
 */
export function passedResult(response: Payload, shown?: string): ShellOutput | undefined {
  if (response.interrupted) return undefined;
  const whole = readFileEnd(textOf(response.persistedOutputPath), SAVED_OUTPUT_BYTES_MAX);
  return { output: whole ?? shown ?? bothStreams(response.stdout, response.stderr), exitCode: 0 };
}
