import type { HostAdapter, HostTool, Payload, ShellOutput } from "../event.ts";
import {
  COMMON_EVENTS,
  commandHookEvent,
  commandHookReply,
  type HookDialect,
} from "../shared/command-hooks.ts";
import { integerOf, objectOf, textOf } from "../shared/payload.ts";
import { questionTool } from "../shared/questions.ts";
import { wholeTodoList } from "../shared/todos.ts";
import { namedTool, patchTool, shellTool } from "../shared/tools.ts";
import { completedItem } from "./transcript.ts";

export const dialect: HookDialect = {
  events: { ...COMMON_EVENTS, PermissionRequest: "permission", Interrupt: "halt" },
  toolOf,
  outcomeOf: (payload) => ({
    result: () => resultOf(payload),
    todos:
      payload.tool_name === "update_plan"
        ? wholeTodoList(objectOf(payload.tool_input).plan, "step")
        : undefined,
  }),
};

export const codex: HostAdapter = {
  name: "codex",
  // One Codex process serves several terminals, and it fires no hook when a usage limit ends a turn.
  sharesProcess: true,
  hidesHalts: true,
  worksBesidePrompts: true,
  toEvent: (payload) => commandHookEvent(dialect, payload),
  toReply: commandHookReply,
};

function toolOf(name: unknown, input: Payload): HostTool {
  if (name === "Bash") return shellTool(input.command);
  if (name === "request_user_input") return questionTool(input.questions);
  return name === "apply_patch" ? patchTool(input.command) : namedTool(name, input);
}

/**
 * Codex's payload has no exit code, and only the last chunk of a slow command's output. Both come from its
 * transcript.
 */
function resultOf(payload: Payload): ShellOutput {
  const item = completedItem(textOf(payload.transcript_path), textOf(payload.tool_use_id));
  return {
    output: textOf(item?.aggregated_output) ?? textOf(payload.tool_response) ?? "",
    exitCode: integerOf(item?.exit_code),
  };
}
