import { copilot, isFromCopilot } from "../copilot/adapter.ts";
import type { HostAdapter, Payload, ShellOutput, Tool } from "../event.ts";
import { COMMON_EVENTS, commandHookEvent, commandHookReply, type Dialect } from "../shared/command-hooks.ts";
import { readFileEnd, SAVED_OUTPUT_BYTES_MAX } from "../shared/file-end.ts";
import { bothStreams, objectOf, textOf } from "../shared/payload.ts";
import { editTool, namedTool, shellTool } from "../shared/tools.ts";
import { backgroundEndsIn, stopOf } from "./background.ts";

const EXIT_LINE = /^Exit code (\d+)(?:\n|$)/;

export const dialect: Dialect = {
  events: { ...COMMON_EVENTS, PostToolUseFailure: "after_tool", Interrupt: "halt", StopFailure: "halt" },
  toolOf,
  endedIn: backgroundEndsIn,
  stopOf,
  outcomeOf(payload) {
    const failed = payload.hook_event_name === "PostToolUseFailure";
    const response = objectOf(payload.tool_response);
    const goesOn = !failed && runsOn(payload.tool_name, response);
    const result = () => {
      if (goesOn) return undefined;
      return failed ? failedResult(payload) : passedResult(response);
    };
    const backgroundId = textOf(response.backgroundTaskId ?? response.taskId);
    return { failed, goesOn, backgroundId, outputPath: textOf(response.backgroundOutputPath), result };
  },
};

export const claude: HostAdapter = {
  name: "claude",
  pidVariable: "CLAUDE_PID",
  toEvent: (payload) => (isFromCursor(payload) ? undefined : commandHookEvent(dialect, payload)),
  toReply: commandHookReply,
  needsReply: isFromCursor,
  borrower: (payload) => (isFromCopilot(payload) ? copilot : undefined),
};

/** Cursor also runs Claude Code's hooks, and is heard through its own. */
function isFromCursor(payload: Payload): boolean {
  return "cursor_version" in payload;
}

function toolOf(name: unknown, input: Payload): Tool {
  switch (name) {
    case "Bash":
    case "Monitor":
      return shellTool(input.command);
    case "Edit":
    case "MultiEdit":
    case "Write":
    case "NotebookEdit":
      return editTool(input.file_path, input.notebook_path);
    default:
      return namedTool(name, input);
  }
}

/** Without an exit code the command never ran, or was ended by the host. */
export function failedResult({ error, is_interrupt: wasInterrupted }: Payload): ShellOutput | undefined {
  const text = textOf(error) ?? "";
  const [line, code] = EXIT_LINE.exec(text) ?? [];
  return line && !wasInterrupted ? { output: text.slice(line.length), exitCode: Number(code) } : undefined;
}

/** It was started in the background, or moved there at its timeout. */
export function runsOn(tool: unknown, response: Payload): boolean {
  return tool === "Monitor" || Boolean(response.backgroundTaskId);
}

/** Of a long output the model gets only the start, and the whole is in a file. */
export function passedResult(response: Payload, shown?: string): ShellOutput | undefined {
  if (response.interrupted) return undefined;
  const whole = readFileEnd(textOf(response.persistedOutputPath), SAVED_OUTPUT_BYTES_MAX);
  return { output: whole ?? shown ?? bothStreams(response.stdout, response.stderr), exitCode: 0 };
}
