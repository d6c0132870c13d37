// The adapter for OpenCode. Its payloads come from waysign's plugin (plugin.ts), and hold a callback's name,
// its two arguments, the folder and, for a subagent, the parent session.
import type { EventDetails, EventSession, HostAdapter, HostTool, Payload, ShellOutput } from "../event.ts";
import { readFileEnd, SAVED_OUTPUT_BYTES_MAX } from "../shared/file-end.ts";
import { eventOf, integerOf, objectOf, textOf } from "../shared/payload.ts";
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

export const opencode: HostAdapter = {
  name: "opencode",
  sharesProcess: true,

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
      };
    case "message.part.updated":
      return thrownTool(objectOf(objectOf(input.properties).part));
    case "session.idle":
      return output.isHalted === true ? { kind: "halt" } : { kind: "stop", text: textOf(output.text) };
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
    default:
      return namedTool(name, input);
  }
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
