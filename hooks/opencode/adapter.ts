// The adapter for OpenCode. Its payloads come from waysign's plugin (plugin.ts), and hold a callback's name,
// its two arguments, the folder and, for a subagent, the parent session.

import type {
  EventDetails,
  EventSession,
  HaltEvent,
  HostAdapter,
  HostTool,
  Payload,
  PermissionEvent,
  ShellOutput,
} from "../event.ts";
import { readFileEnd, SAVED_OUTPUT_BYTES_MAX } from "../shared/file-end.ts";
import { eventOf, integerOf, objectOf, textOf, textsOf } from "../shared/payload.ts";
import { questionTool } from "../shared/questions.ts";
import { wholeTodoList } from "../shared/todos.ts";
import { editTool, namedTool, patchTool, shellTool } from "../shared/tools.ts";

/**
 * The events whose answers do not surely reach the model. A plugin can add text only in a callback, and not
 * for an event from OpenCode's bus. At `session.idle` it can start a turn, but `opencode run` exits before
 * that runs.
 */
const CHANNELS: Record<string, EventSession["channel"]> = {
  "session.created": "none",
  "session.compacted": "none",
  "message.part.updated": "none",
  "session.idle": "unsure",
};

/** HTTP's "payment required" and "too many requests". */
const LIMIT_STATUS_CODES: readonly unknown[] = [402, 429];

export const opencode: HostAdapter = {
  name: "opencode",
  sharesProcess: true,
  worksBesidePrompts: true,

  toEvent(payload) {
    const input = objectOf(payload.input);
    const properties = objectOf(input.properties);
    const info = objectOf(properties.info);
    const eventSession = {
      session: textOf(input.sessionID ?? properties.sessionID ?? info.id),
      parent: textOf(payload.parent ?? info.parentID),
      cwd: textOf(payload.cwd ?? info.directory) ?? process.cwd(),
      channel: CHANNELS[textOf(payload.hook_event_name) ?? ""],
    };
    return eventOf(eventSession, detailsOf(payload.hook_event_name, input, objectOf(payload.output)));
  },

  toReply: (answer) => answer,
};

function detailsOf(callback: unknown, input: Payload, output: Payload): EventDetails | undefined {
  const call = textOf(input.callID);
  switch (callback) {
    case "session.created":
    case "session.compacted":
      return { kind: "session_start" };
    case "chat.message":
      return { kind: "prompt", mayBeOurs: true, text: textOf(output.text) };
    case "tool.execute.before":
      return { kind: "before_tool", call, tool: toolOf(input.tool, output.args) };
    case "tool.execute.after":
      return {
        kind: "after_tool",
        call,
        tool: toolOf(input.tool, input.args),
        result: () => resultOf(output),
        todos: input.tool === "todowrite" ? wholeTodoList(objectOf(input.args).todos, "content") : undefined,
      };
    case "message.part.updated":
      return thrownTool(objectOf(objectOf(input.properties).part));
    case "permission.asked":
      return permissionOf(objectOf(input.properties));
    case "permission.replied":
      return { kind: "permission_answered" };
    case "session.status":
      // The plugin passes on only a long wait before a retry, which is how OpenCode sits out a usage limit.
      return {
        kind: "halt",
        cause: "limit",
        text: textOf(objectOf(objectOf(input.properties).status).message),
      };
    case "session.idle":
      return output.isHalted === true ? haltOf(output) : { kind: "stop", text: textOf(output.text) };
    case "session.deleted":
      return { kind: "session_end" };
    default:
      return undefined;
  }
}

function toolOf(name: unknown, args: unknown): HostTool {
  const input = objectOf(args);
  switch (name) {
    case "bash":
      return shellTool(input.command, input.workdir);
    case "edit":
    case "multiedit":
    case "write":
      return editTool(input.filePath);
    case "apply_patch":
    case "patch":
      return patchTool(input.patchText);
    case "question":
      return questionTool(input.questions);
    default:
      return namedTool(name, input);
  }
}

function permissionOf({ permission, patterns, metadata, tool }: Payload): PermissionEvent {
  const { command, filepath } = objectOf(metadata);
  return {
    kind: "permission",
    call: textOf(objectOf(tool).callID),
    tool: toolOf(permission, { command, filePath: filepath }),
    text: textsOf([permission, ...textsOf(patterns)]).join(" "),
  };
}

/** A turn that has no error, or was aborted, was ended by the person. */
function haltOf({ error, isOutsideTurn }: Payload): HaltEvent {
  const { name, data } = objectOf(error);
  if (name === undefined || name === "MessageAbortedError")
    return { kind: "halt", isOutsideTurn: isOutsideTurn === true };
  const { statusCode, message } = objectOf(data);
  const cause = LIMIT_STATUS_CODES.includes(statusCode) ? "limit" : "error";
  return { kind: "halt", cause, text: textOf(message) ?? textOf(name) };
}

/**
 * OpenCode does not call `tool.execute.after` for a tool that throws, so that call's end is read from the
 * message.
 */
function thrownTool({ tool, callID, state }: Payload): EventDetails | undefined {
  const { status, input } = objectOf(state);
  if (status !== "error") return undefined;
  return { kind: "after_tool", call: textOf(callID), tool: toolOf(tool, input), failed: true };
}

/** Undefined for a command that the host has killed, which has no exit code. */
function resultOf({ output, metadata }: Payload): ShellOutput | undefined {
  const { exit, outputPath } = objectOf(metadata);
  const exitCode = integerOf(exit);
  if (exitCode === undefined) return undefined;
  const shown = output === "(no output)" ? "" : textOf(output);
  return { output: readFileEnd(textOf(outputPath), SAVED_OUTPUT_BYTES_MAX) ?? shown ?? "", exitCode };
}
