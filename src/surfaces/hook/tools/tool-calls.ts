// What the hook does before and after an agent's tool call.

import { resolve } from "node:path";
import type { Agent } from "../../../../coord/agents/agent.ts";
import { BACKGROUND, beginCall, endCall, type ToolCall } from "../../../../coord/agents/calls.ts";
import { recordEdits } from "../../../../coord/agents/edits.ts";
import { clearNeed } from "../../../../coord/agents/needs.ts";
import type {
  AfterToolEvent,
  BeforeToolEvent,
  EventSession,
  HostEvent,
  HostTool,
} from "../../../../hooks/event.ts";
import { realPath } from "../../../core/files/paths.ts";
import { derivedId } from "../../../core/hash.ts";
import { COMMAND_CHARS_MAX, COMMAND_READ_CHARS_MAX } from "../../../core/limits.ts";
import { clip } from "../../../core/text/text.ts";
import { wordsOfCall } from "../../../core/workspace/caller/calling-tool.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { IN_BACKGROUND } from "../../../fingerprint/classification/shell.ts";
import { redactCommand } from "../../../fingerprint/redact-command.ts";
import { isIgnoredCommand, unignoredPaths } from "../../../fixes/capture/ignored.ts";
import { markEditing, markEpisodesChanged } from "../../../fixes/learning/episodes/open-episodes.ts";
import { outdateBackgroundCommands } from "../../../recall/command-end/background-commands.ts";
import { editDenial, stepsThatMayClash } from "../../../work/reservations/deny-edit.ts";
import { handleShellResult } from "./shell-result.ts";

/** Returns the reason to deny the call, if there is one. Otherwise it records the call as in flight. */
export function beforeTool(
  workspace: Workspace,
  agent: Agent,
  event: EventSession & BeforeToolEvent,
): string | undefined {
  const { tool } = event;
  // A channel of "none" means that no answer can reach the agent for this event, so nothing can be denied.
  const denial =
    tool.kind === "edit" &&
    event.channel !== "none" &&
    editDenial(workspace, agent, unignoredPaths(workspace, tool.paths));
  if (denial) return denial;
  beginCall(workspace.board, agent, { id: callId(event), ...storedCall(workspace, tool) });
  return undefined;
}

/** What the board keeps of a call. The text is redacted, and is "" unless the tool is a command or waysign's own. */
export function storedCall(workspace: Workspace, tool: HostTool): Pick<ToolCall, "kind" | "text" | "cwd"> {
  const watched = watchedCommand(workspace, tool);
  const words = tool.kind === "waysign" ? wordsOfCall(tool.name, tool.input).join(" ") : watched?.command;
  const text = words ? clip(redactCommand(words, workspace.redact), COMMAND_CHARS_MAX) : "";
  return { kind: tool.kind, text, cwd: watched?.cwd ?? null };
}

/** Returns the notice that a command's failure has earned, if any. */
export async function afterTool(
  workspace: Workspace,
  agent: Agent,
  event: AfterToolEvent,
): Promise<string | undefined> {
  const { board, config } = workspace;
  const { tool, failed } = event;
  // A host may report an interrupted call after the halt, which has ended all calls already. Ending the call
  // again would make the waiting agent count as active.
  const isAfterHalt = failed && agent.activity === "waiting";
  const call = isAfterHalt ? undefined : endCall(board, agent, callId(event));
  // The end of another call that ran beside it does not end a prompt.
  if (agent.need?.call === "" || agent.need?.call === callId(event)) clearNeed(board, agent);
  if (event.todos) (await import("./todos.ts")).updateTodos(workspace, agent, event.todos);
  if (event.isInBackground) {
    // A background command's text is kept only if it mentions waysign. If it runs waysign later, that process
    // finds out from the text which agent it belongs to.
    const text = call?.text.includes("waysign") ? call.text : "";
    beginCall(board, agent, { id: event.backgroundId ?? callId(event), kind: BACKGROUND, text, cwd: null });
  }
  if (tool.kind === "edit" && !failed) {
    const paths = unignoredPaths(workspace, tool.paths);
    recordEdits(board, agent, paths);
    outdateBackgroundCommands(board, agent);
    if (paths.length > 0) markEditing(board, agent);
    else markEpisodesChanged(board, agent);
  }

  if (tool.kind === "shell" && call) await afterShellEdits(workspace, agent, tool, call);
  const watched = config.settings["capture.failures"]
    ? watchedCommand(workspace, tool, call?.cwd)
    : undefined;
  const result = watched && event.result?.();
  if (watched && (event.isInBackground || (result?.exitCode === 0 && IN_BACKGROUND.test(watched.command)))) {
    const started = {
      ...watched,
      id: callId(event),
      output: result?.output ?? "",
      outputPath: event.outputPath,
    };
    (await import("./background.ts")).recordBackgroundStart(workspace, agent, started);
  }
  if (!watched || !result) {
    // A command without a result, such as a server that was started in the background, may still have changed
    // something. So a later pass must not count as a plain retry.
    if (tool.kind === "shell") markEpisodesChanged(board, agent);
    return undefined;
  }
  // Where the host gives no exit code and reports no failure, the output alone decides whether the command
  // failed.
  const hidesExit = result.exitCode === undefined && !failed;
  const commandResult = {
    ...watched,
    output: result.output,
    exitCode: hidesExit ? 0 : result.exitCode,
    hidesExit,
  };
  return handleShellResult(workspace, agent, commandResult, call?.atMs);
}

/** Returns the notice that the end of a command in the background has earned, if any. */
export async function afterBackground(
  workspace: Workspace,
  agent: Agent,
  { ended = [] }: HostEvent & { kind: "prompt" },
): Promise<string | undefined> {
  if (ended.length === 0) return undefined;
  return (await import("./background.ts")).handleBackgroundEnds(workspace, agent, ended);
}

async function afterShellEdits(
  workspace: Workspace,
  agent: Agent,
  tool: HostTool & { kind: "shell" },
  call: ToolCall,
): Promise<void> {
  const steps = stepsThatMayClash(workspace, agent, tool.command);
  if (!steps) return;
  const cwd = call.cwd ?? resolve(workspace.caller.cwd, tool.cwd ?? ".");
  (await import("./shell-edits.ts")).notifyOfReservedEdits(workspace, agent, steps, cwd, call.atMs);
}

/**
 * A shell call's command and folder. Undefined for other tools, and for commands that the settings ignore.
 */
function watchedCommand(
  workspace: Workspace,
  tool: HostTool,
  beganIn?: string | null,
): { command: string; cwd: string } | undefined {
  if (tool.kind !== "shell") return undefined;
  const command = tool.command.slice(0, COMMAND_READ_CHARS_MAX);
  const cwd = beganIn ?? realPath(resolve(workspace.caller.cwd, tool.cwd ?? "."));
  return isIgnoredCommand(workspace.config, workspace.repository?.worktree, command, cwd)
    ? undefined
    : { command, cwd };
}

/**
 * Where the host gives a call no id, one is derived from the tool's input. It is a hash, as that may hold
 * secrets.
 */
export function callId({ call, tool }: BeforeToolEvent | AfterToolEvent): string {
  return call ?? derivedId(16, JSON.stringify(tool));
}
