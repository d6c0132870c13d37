import type { HostAdapter, HostTool, Payload, ShellOutput } from "../event.ts";
import { commandHookEvent, commandHookReply, type HookDialect } from "../shared/command-hooks.ts";
import { objectOf, textOf } from "../shared/payload.ts";
import { editTool, namedTool, shellTool } from "../shared/tools.ts";

const OUTPUT_START = /^(?:<untrusted_context>\n)?Output: (?:\(empty\))?/;
/** Matches the lines that Gemini CLI appends to a command's output, such as `Exit Code: 1`. */
const TRAILER = /^(?:<\/untrusted_context>|(Exit Code|Signal|Background PIDs|Process Group PGID): (.*))$/;

export const dialect: HookDialect = {
  events: {
    SessionStart: "session_start",
    BeforeAgent: "prompt",
    BeforeTool: "before_tool",
    AfterTool: "after_tool",
    AfterAgent: "stop",
    SessionEnd: "session_end",
  },
  toolOf,
  outcomeOf(payload) {
    const { error, llmContent } = objectOf(payload.tool_response);
    return { failed: Boolean(error), result: () => resultOf(textOf(llmContent) ?? "") };
  },
};

export const gemini: HostAdapter = {
  name: "gemini",
  hidesHalts: true,
  toEvent: (payload) => commandHookEvent(dialect, payload),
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
    default:
      return namedTool(name, input);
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
