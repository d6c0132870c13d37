// The adapter for DeepSeek Harness. Its payloads come from waysign's plugin (plugin.ts), and hold the name of
// a "point" (the harness's word for an event), the session's header, the call and its result. The harness's
// bridge for Claude Code's hooks cannot be used, since it runs them in a sandbox without the shared `.git`.
import type { EventDetails, HaltEvent, HostAdapter, HostTool, Payload, ShellOutput } from "../event.ts";
import { bothStreams, eventOf, integerOf, objectOf, textOf } from "../shared/payload.ts";
import { PLAN_APPROVAL, questionTool } from "../shared/questions.ts";
import { wholeTodoList } from "../shared/todos.ts";
import { editTool, namedTool, shellTool } from "../shared/tools.ts";

const LIMIT_CODES: readonly unknown[] = ["QUOTA", "RATE_LIMIT"];

export const dsh: HostAdapter = {
  name: "dsh",
  sharesProcess: true,

  toEvent(payload) {
    const header = objectOf(payload.header);
    const details = detailsOf(payload);
    const eventSession = {
      session: textOf(header.id),
      // A forked session also has a `parentSession`, but is not a subagent.
      parent: header.origin === "subagent" ? textOf(header.parentSession) : undefined,
      cwd: textOf(header.cwd),
      // The harness does not wait for the answer to a session's start, so that could miss the model's first
      // request.
      channel: details?.kind === "session_start" ? ("none" as const) : undefined,
    };
    return eventOf(eventSession, details);
  },

  toReply: (answer) => answer,
};

function detailsOf(payload: Payload): EventDetails | undefined {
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
    case "tools/post-execute": {
      const failed = result.isError === true;
      const hasWrittenTodos = exec.name === "todo_write" && !failed;
      const todos = hasWrittenTodos ? wholeTodoList(objectOf(exec.arguments).todos, "content") : undefined;
      return { kind: "after_tool", ...use, failed, result: () => resultOf(result), todos };
    }
    case "approval/asked":
      return { kind: "permission", ...use, text: textOf(payload.reason) ?? textOf(exec.name) };
    case "approval/decided":
      return { kind: "permission_answered" };
    case "agent/turn-stopping":
      return { kind: "stop", text: textOf(payload.text) };
    case "turn/end":
      return haltOf(objectOf(payload.reason));
    case "agent/disposed":
      return { kind: "session_end" };
    default:
      return undefined;
  }
}

function toolOf(name: unknown, input: Payload): HostTool {
  switch (name) {
    case "bash":
      return shellTool(input.command, input.workdir);
    case "edit":
    case "write":
      return editTool(input.file_path);
    case "str_replace_editor":
      return input.command === "view" ? { kind: "other" } : editTool(input.path);
    case "ask_user_question":
      return questionTool(input.questions);
    case "exit_plan_mode":
      return PLAN_APPROVAL;
    default:
      return namedTool(name, input);
  }
}

function haltOf({ kind, error }: Payload): HaltEvent {
  if (kind === "aborted") return { kind: "halt" };
  const { code, message } = objectOf(error);
  return { kind: "halt", cause: LIMIT_CODES.includes(code) ? "limit" : "error", text: textOf(message) };
}

function resultOf(result: Payload): ShellOutput | undefined {
  const { exitCode: code, stdout, stderr, timedOut, aborted } = objectOf(result.value);
  const exitCode = integerOf(code);
  if (exitCode === undefined || timedOut || aborted) return undefined;
  return { output: bothStreams(objectOf(stdout).text, objectOf(stderr).text), exitCode };
}
