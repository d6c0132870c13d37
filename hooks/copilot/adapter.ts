// Copilot CLI runs the hooks in a project's .claude/settings.json. It uses Claude Code's names for events and
// tools, with fields and replies of its own.
import type { HostAdapter, HostTool, Payload, ShellOutput } from "../event.ts";
import { COMMON_EVENTS, commandHookEvent, type HookDialect } from "../shared/command-hooks.ts";
import { objectOf, textOf } from "../shared/payload.ts";
import { editTool, namedTool, shellTool } from "../shared/tools.ts";

const EXIT_LINE = /\n?<shellId: \S+ completed with exit code (\d+)>$/;

const dialect: HookDialect = {
  events: { ...COMMON_EVENTS, PostToolUseFailure: "after_tool" },
  toolOf,
  outcomeOf(payload) {
    const { result_type: type, text_result_for_llm: text } = objectOf(payload.tool_result);
    return { failed: type !== "success", result: () => resultOf(textOf(text) ?? "") };
  },
};

export const copilot: HostAdapter = {
  name: "copilot",
  hidesHalts: true,
  toEvent(payload) {
    const event = commandHookEvent(dialect, payload);
    // Only an answer to a tool's call or result is known to reach the model.
    const reachesModel = event?.kind === "before_tool" || "tool_result" in payload;
    return event && { ...event, channel: reachesModel ? undefined : "none" };
  },
  toReply: ({ kind, text }) =>
    kind === "deny"
      ? { permissionDecision: "deny", permissionDecisionReason: text }
      : { additionalContext: text },
};

/**
 * Only Copilot CLI's payloads have a `timestamp`. Its environment variables would prove nothing, since a
 * Claude Code that was started from it inherits them.
 */
export function isFromCopilot(payload: Payload): boolean {
  return "timestamp" in payload;
}

function toolOf(name: unknown, input: Payload): HostTool {
  if (name === "Bash") return shellTool(input.command);
  return name === "Edit" || name === "Write" ? editTool(input.path) : namedTool(name, input);
}

/** Undefined for a command that is still running, whose result does not end with an exit code. */
function resultOf(text: string): ShellOutput | undefined {
  const exit = EXIT_LINE.exec(text);
  return exit ? { output: text.slice(0, exit.index), exitCode: Number(exit[1]) } : undefined;
}
