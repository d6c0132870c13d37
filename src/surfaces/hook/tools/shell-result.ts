// The end of a command that a hook has seen. Most succeed, and for those the failure pipeline is not even loaded.

import type { Agent } from "../../../../coord/agents/agent.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { plainlySucceeded } from "../../../fingerprint/classification/classify.ts";
import { hasNotice, NOT_RECORDED } from "../../../fingerprint/cleaning/notices.ts";
import type { CommandResult } from "../../../fingerprint/types.ts";
import { hasHitSince } from "../../../fixes/board-copy/failures/latest-occurrences.ts";
import { forgetTold } from "../../../fixes/board-copy/told.ts";
import { isOwnDoing } from "../../../fixes/capture/own-commands.ts";
import { mayTeach } from "../../../fixes/learning/episodes/open-episodes.ts";
import { shellSteps } from "./shell-steps.ts";

const UNDER_RUN = /\bwaysign(?:\.cjs)?["']? +run\b/;

/** `beganAtMs` is when the host started the command, if that was heard. */
export async function hearShellResult(
  workspace: Workspace,
  agent: Agent,
  report: CommandResult & { command: string },
  beganAtMs: number | undefined,
): Promise<string | undefined> {
  const { command, output, exitCode, hidesExit } = report;
  const steps = shellSteps(command);
  if (!hidesExit && plainlySucceeded(steps, exitCode, output)) {
    if (mayTeach(workspace.board, agent, command))
      return (await import("../../../recall/commands/command-pass.ts")).handlePass(
        workspace,
        agent,
        report,
        beganAtMs,
      );
    forgetTold(workspace.board, agent, command);
    return undefined;
  }
  // In a sandbox `run` cannot write the board, and the hook can.
  const isLeftToHook = output.includes(NOT_RECORDED);
  const wasRecorded =
    UNDER_RUN.test(command) &&
    (beganAtMs === undefined || hasNotice(output) || hasHitSince(workspace.board, agent, beganAtMs));
  if (!isLeftToHook && (wasRecorded || isOwnDoing(steps, report))) return undefined;

  const { handleCommandResult } = await import("../../../recall/commands/command-result.ts");
  const listener = {
    agent: () => agent,
    beganAtMs,
    mayHoldRun: true,
    offersCapture: workspace.config.settings["notices.new_failures"],
  };
  const { fingerprint, notice } = await handleCommandResult(workspace, report, listener);
  const wasShown = isLeftToHook && output.includes(`known failure ${fingerprint}`);
  return wasShown ? undefined : notice;
}
