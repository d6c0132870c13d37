// The plugin sends the name of a point of the harness, with the session's header, the call and its result.
// The bridge for Claude Code's hooks is of no use here: it runs them in a sandbox without the shared `.git`.
import type { Happening, HostAdapter, Payload, ShellOutput, Tool } from "../event.ts";
import { bothStreams, eventOf, integerOf, objectOf, textOf } from "../shared/payload.ts";
import { editTool, namedTool, shellTool } from "../shared/tools.ts";

export const dsh: HostAdapter = {
  name: "dsh",
  sharesProcess: true,

  toEvent(payload) {
    const header = objectOf(payload.header);
    const happening = happeningOf(payload);
    const speaker = {
      session: textOf(header.id),
      // A fork names its parent too, and is no subagent.
      parent: header.origin === "subagent" ? textOf(header.parentSession) : undefined,
      cwd: textOf(header.cwd),
      // The harness does not wait for a start, so its text could miss the first request.
      channel: happening?.kind === "session_start" ? ("none" as const) : undefined,
    };
    return eventOf(speaker, happening);
  },

  toReply: (answer) => answer,
};

function happeningOf(payload: Payload): Happening | undefined {
  const [exec, result] = [objectOf(payload.exec), objectOf(payload.result)];
  const use = { tool: toolOf(exec.name, objectOf(exec.arguments)), call: textOf(exec.callId) };
  switch (payload.point) {
    case "agent/session-start":
    case "compaction/end":
      return { kind: "session_start", cleared: payload.source === "clear" };
    case "agent/pre-step":
      return { kind: "prompt", text: textOf(payload.text) };
    case "tools/pre-execute":
      return { kind: "before_tool", ...use };
    case "tools/post-execute":
      return { kind: "after_tool", ...use, failed: result.isError === true, result: () => resultOf(result) };
    case "agent/turn-stopping":
      return { kind: "stop", text: textOf(payload.text) };
    case "turn/end":
      return { kind: "halt" };
    case "agent/disposed":
      return { kind: "session_end" };
    default:
      return undefined;
  }
}

function toolOf(name: unknown, input: Payload): Tool {
  switch (name) {
    case "bash":
      return shellTool(input.command, input.workdir);
    case "edit":
    case "write":
      return editTool(input.file_path);
    case "str_replace_editor":
      return input.command === "view" ? { kind: "other" } : editTool(input.path);
    default:
      return namedTool(name, input);
  }
}

function resultOf(result: Payload): ShellOutput | undefined {
  const { exitCode: code, stdout, stderr, timedOut, aborted } = objectOf(result.value);
  const exitCode = integerOf(code);
  if (exitCode === undefined || timedOut || aborted) return undefined;
  return { output: bothStreams(objectOf(stdout).text, objectOf(stderr).text), exitCode };
}
