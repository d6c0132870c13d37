import type { HostAdapter, Payload, ShellOutput, Tool } from "../event.ts";
import { COMMON_EVENTS, commandHookEvent, commandHookReply, type Dialect } from "../shared/command-hooks.ts";
import { integerOf, textOf } from "../shared/payload.ts";
import { namedTool, patchTool, shellTool } from "../shared/tools.ts";
import { completedItem } from "./transcript.ts";

export const dialect: Dialect = {
  events: { ...COMMON_EVENTS, Interrupt: "halt" },
  toolOf,
  outcomeOf: (payload) => ({ result: () => resultOf(payload) }),
};

export const codex: HostAdapter = {
  name: "codex",
  sharesProcess: true,
  hidesHalts: true,
  toEvent: (payload) => commandHookEvent(dialect, payload),
  toReply: commandHookReply,
};

function toolOf(name: unknown, input: Payload): Tool {
  if (name === "Bash") return shellTool(input.command);
  return name === "apply_patch" ? patchTool(input.command) : namedTool(name, input);
}

/** The payload has no exit code, and of a slow command only the last chunk. */
function resultOf(payload: Payload): ShellOutput {
  const item = completedItem(textOf(payload.transcript_path), textOf(payload.tool_use_id));
  return {
    output: textOf(item?.aggregated_output) ?? textOf(payload.tool_response) ?? "",
    exitCode: integerOf(item?.exit_code),
  };
}
