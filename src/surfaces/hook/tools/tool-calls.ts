// What the start and the end of a tool call do.

import { resolve } from "node:path";
import type { Agent } from "../../../../coord/agents/agent.ts";
import { BACKGROUND, beginCall, type Call, endCall } from "../../../../coord/agents/calls.ts";
import { noteEdits } from "../../../../coord/agents/edits.ts";
import type { AfterTool, BeforeTool, HostEvent, Speaker, Tool } from "../../../../hooks/event.ts";
import { realPath } from "../../../core/files/paths.ts";
import { derivedId } from "../../../core/hash.ts";
import { COMMAND_CHARS_MAX, COMMAND_READ_CHARS_MAX } from "../../../core/limits.ts";
import { clip } from "../../../core/text/text.ts";
import { wordsOfCall } from "../../../core/workspace/caller/calling-tool.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { IN_BACKGROUND } from "../../../fingerprint/classification/shell.ts";
import { redactCommand } from "../../../fingerprint/redact-command.ts";
import { outdateBackgroundCommands } from "../../../fixes/board-copy/background.ts";
import { isIgnoredCommand, watchedPaths } from "../../../fixes/capture/ignored.ts";
import { noteEditing, stirOwn } from "../../../fixes/learning/episodes/open-episodes.ts";
import { editDenial, stepsThatMayTrespass } from "./edit-guard.ts";
import { hearShellResult } from "./shell-result.ts";

/** Returns the reason to deny the call, if there is one. */
export function beforeTool(
  workspace: Workspace,
  agent: Agent,
  event: Speaker & BeforeTool,
): string | undefined {
  const { tool } = event;
  const denial =
    tool.kind === "edit" &&
    event.channel !== "none" &&
    editDenial(workspace, agent, watchedPaths(workspace, tool.paths));
  if (denial) return denial;
  const watched = watchedCommand(workspace, tool);
  const text =
    tool.kind === "waysign" ? wordsOfCall(tool.name, tool.input).join(" ") : (watched?.command ?? "");
  const stored = text && clip(redactCommand(text, workspace.redact), COMMAND_CHARS_MAX);
  beginCall(workspace.board, agent, {
    id: callId(event),
    kind: tool.kind,
    text: stored,
    cwd: watched?.cwd ?? null,
  });
  return undefined;
}

/** Returns the notice that a command's failure has earned, if any. */
export async function afterTool(
  workspace: Workspace,
  agent: Agent,
  event: AfterTool,
): Promise<string | undefined> {
  const { board, config } = workspace;
  const { tool, failed } = event;
  // A host may report an interrupted call after the halt, which has ended all calls already. Ending the call
  // again would make the waiting agent count as active.
  const isAfterHalt = failed && agent.activity === "waiting";
  const call = isAfterHalt ? undefined : endCall(board, agent, callId(event));
  if (event.goesOn) {
    // Its words are kept only if it may yet call waysign, which must then know whose it is.
    const text = call?.text.includes("waysign") ? call.text : "";
    beginCall(board, agent, { id: event.backgroundId ?? callId(event), kind: BACKGROUND, text, cwd: null });
  }
  if (tool.kind === "edit" && !failed) {
    const paths = watchedPaths(workspace, tool.paths);
    noteEdits(board, agent, paths);
    outdateBackgroundCommands(board, agent);
    if (paths.length > 0) noteEditing(board, agent);
    else stirOwn(board, agent);
  }

  if (tool.kind === "shell" && call) await afterShellEdits(workspace, agent, tool, call);
  const watched = config.settings["capture.failures"]
    ? watchedCommand(workspace, tool, call?.cwd)
    : undefined;
  const result = watched && event.result?.();
  if (watched && (event.goesOn || (result?.exitCode === 0 && IN_BACKGROUND.test(watched.command)))) {
    const started = {
      ...watched,
      id: callId(event),
      output: result?.output ?? "",
      outputPath: event.outputPath,
    };
    (await import("./background.ts")).rememberBackground(workspace, agent, started);
  }
  if (!watched || !result) {
    // Such as a server that was started in the background.
    if (tool.kind === "shell") stirOwn(board, agent);
    return undefined;
  }
  const hidesExit = result.exitCode === undefined && !failed;
  const report = { ...watched, output: result.output, exitCode: hidesExit ? 0 : result.exitCode, hidesExit };
  return hearShellResult(workspace, agent, report, call?.atMs);
}

/** Returns the notice that the end of a command in the background has earned, if any. */
export async function afterBackground(
  workspace: Workspace,
  agent: Agent,
  { ended = [] }: HostEvent & { kind: "prompt" },
): Promise<string | undefined> {
  if (ended.length === 0) return undefined;
  return (await import("./background.ts")).hearBackgroundEnds(workspace, agent, ended);
}

async function afterShellEdits(
  workspace: Workspace,
  agent: Agent,
  tool: Tool & { kind: "shell" },
  call: Call,
): Promise<void> {
  const steps = stepsThatMayTrespass(workspace, agent, tool.command);
  if (!steps) return;
  const cwd = call.cwd ?? resolve(workspace.caller.cwd, tool.cwd ?? ".");
  (await import("./shell-edits.ts")).tellOfReservedEdits(workspace, agent, steps, cwd, call.atMs);
}

function watchedCommand(
  workspace: Workspace,
  tool: Tool,
  beganIn?: string | null,
): { command: string; cwd: string } | undefined {
  if (tool.kind !== "shell") return undefined;
  const command = tool.command.slice(0, COMMAND_READ_CHARS_MAX);
  const cwd = beganIn ?? realPath(resolve(workspace.caller.cwd, tool.cwd ?? "."));
  return isIgnoredCommand(workspace.config, workspace.repository?.worktree, command, cwd)
    ? undefined
    : { command, cwd };
}

/** Hashed, as it may come from the command itself. */
function callId({ call, tool }: BeforeTool | AfterTool): string {
  return call ?? derivedId(16, JSON.stringify(tool));
}
