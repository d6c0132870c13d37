// The adapter for any other host, which sends waysign's own event JSON as docs/hosts.md describes it.

import type { EventDetails, HostAdapter, HostTool, Payload } from "../event.ts";
import { eventOf, integerOf, objectOf, textOf, textsOf } from "../shared/payload.ts";
import { wholeTodoList } from "../shared/todos.ts";
import { shellTool } from "../shared/tools.ts";

const FORMAT = 1;
const HALT_CAUSES = ["limit", "error"] as const;

export const generic: HostAdapter = {
  name: "generic",
  hasUnknownParent: true,
  badPayloadMessage: `that is no event of version ${FORMAT}. It needs a known \`event\`, and \`session\` and \`cwd\` as text.`,

  toEvent(payload) {
    if ((payload.version ?? FORMAT) !== FORMAT) return undefined;
    const eventSession = {
      session: textOf(payload.session),
      parent: textOf(payload.parent),
      cwd: textOf(payload.cwd),
      pid: integerOf(payload.pid),
    };
    return eventOf(eventSession, detailsOf(payload));
  },

  toReply: (answer) => answer,
};

function detailsOf(payload: Payload): EventDetails | undefined {
  const { event: kind } = payload;
  const use = { tool: toolOf(objectOf(payload.tool)), call: textOf(payload.call) };
  switch (kind) {
    case "session_start":
      return { kind, cleared: payload.cleared === true };
    case "before_tool":
      return { kind, ...use };
    case "after_tool": {
      const result = { output: textOf(payload.output) ?? "", exitCode: integerOf(payload.exit_code) };
      const todos = wholeTodoList(payload.todos, "text");
      return { kind, ...use, failed: payload.failed === true, result: () => result, todos };
    }
    case "prompt":
    case "stop":
      return { kind, text: textOf(payload.text) };
    case "permission":
      return { kind, ...use, text: textOf(payload.text) };
    case "halt":
      return {
        kind,
        cause: HALT_CAUSES.find((cause) => cause === payload.cause),
        text: textOf(payload.text),
      };
    case "permission_answered":
    case "session_end":
      return { kind };
    default:
      return undefined;
  }
}

function toolOf({ kind, command, cwd, paths, text }: Payload): HostTool {
  if (kind === "question") return { kind, text: textOf(text) ?? "" };
  if (kind === "shell") return shellTool(command, cwd);
  return kind === "edit" ? { kind, paths: textsOf(paths) } : { kind: "other" };
}
