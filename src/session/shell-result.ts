// The end of a command that a hook has seen. Most succeed, and for those the failure pipeline is not even loaded.

import type { Agent } from "../../coord/agents/agent.ts";
import { plainlySucceeded } from "../failure/classification/classify.ts";
import { parseCommand } from "../failure/classification/shell.ts";
import { hasNotice, NOT_RECORDED } from "../failure/cleaning/notices.ts";
import { mayTeach } from "../learning/open-episodes.ts";
import { isOwnDoing } from "../memory/capture/own-commands.ts";
import type { Report } from "../memory/capture/sighting.ts";
import { hasMetSince } from "../memory/encounters.ts";
import { forgetTold } from "../memory/told.ts";
import type { Workspace } from "../workspace/workspace.ts";

const UNDER_RUN = /\bwaysign(?:\.cjs)?["']? +run\b/;

/** `beganAtMs` is when the host started the command, if that was heard. */
export async function hearShellResult(
  workspace: Workspace,
  agent: Agent,
  report: Report & { command: string },
  beganAtMs: number | undefined,
): Promise<string | undefined> {
  const { command, output, exitCode, hidesExit } = report;
  const steps = parseCommand(command);
  if (!hidesExit && plainlySucceeded(steps, exitCode, output)) {
    if (mayTeach(workspace.board, agent, command))
      return (await import("./command-pass.ts")).hearPass(workspace, agent, report, beganAtMs);
    forgetTold(workspace.board, agent, command);
    return undefined;
  }
  // In a sandbox `run` cannot write the board, and the hook can.
  const isLeftToHook = output.includes(NOT_RECORDED);
  const wasRecorded =
    UNDER_RUN.test(command) &&
    (beganAtMs === undefined || hasNotice(output) || hasMetSince(workspace.board, agent, beganAtMs));
  if (!isLeftToHook && (wasRecorded || isOwnDoing(steps, report))) return undefined;

  const { hearCommandResult } = await import("./command-result.ts");
  const listener = {
    agent: () => agent,
    beganAtMs,
    mayHoldRun: true,
    offersCapture: workspace.config.settings["notices.new_failures"],
  };
  const { fingerprint, notice } = await hearCommandResult(workspace, report, listener);
  const wasShown = isLeftToHook && output.includes(`known failure ${fingerprint}`);
  return wasShown ? undefined : notice;
}
