// Handles the result of a shell command in the hook. Most commands plainly succeed, and for those the code
// that analyses failures is not even loaded.

import type { Agent } from "../../../../coord/agents/agent.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { shellSteps } from "../../../fingerprint/classification/cached-steps.ts";
import { plainlySucceeded } from "../../../fingerprint/classification/classify.ts";
import { isTestRun } from "../../../fingerprint/classification/test-commands.ts";
import { hasNotice, NOT_RECORDED } from "../../../fingerprint/cleaning/notices.ts";
import type { CommandResult } from "../../../fingerprint/types.ts";
import { hasHitSince } from "../../../fixes/board-copy/failures/latest-occurrences.ts";
import { isWaysignOutput } from "../../../fixes/capture/own-commands.ts";
import { mayLearnFrom } from "../../../fixes/learning/episodes/open-episodes.ts";
import { clearShownFor } from "../../../work/shown-notices.ts";
import type { TestRunTiming } from "../../../work/test-runs/record.ts";

const UNDER_RUN = /\bwaysign(?:\.cjs)?["']? +run\b/;

/**
 * Returns the notice that the result has earned, if any. `beganAtMs` is known only if the hook saw the call
 * begin.
 */
export async function handleShellResult(
  workspace: Workspace,
  agent: Agent,
  commandResult: CommandResult & { command: string },
  beganAtMs: number | undefined,
  { isOutdated }: Pick<TestRunTiming, "isOutdated"> = {},
): Promise<string | undefined> {
  const { command, output, exitCode, hidesExit } = commandResult;
  const steps = shellSteps(command);
  if (steps.some(isTestRun)) {
    const { recordTestRun } = await import("../../../work/test-runs/record.ts");
    await recordTestRun(workspace, commandResult, { beganAtMs, isOutdated });
  }
  // A pass teaches nothing if files were edited after the command began. It would turn edits that it never
  // ran against into a fix.
  if (isOutdated && exitCode === 0) return undefined;
  if (!hidesExit && plainlySucceeded(steps, exitCode, output)) {
    if (mayLearnFrom(workspace.board, agent, command))
      return (await import("../../../recall/command-end/command-pass.ts")).handlePass(
        workspace,
        agent,
        commandResult,
        beganAtMs,
      );
    clearShownFor(workspace.board, agent, command);
    return undefined;
  }
  // `waysign run` records a failure itself, and the hook then skips it. But in a host's sandbox `run` cannot
  // write the board, and says so in its output. The hook runs outside the sandbox, so it records that
  // failure.
  const isLeftToHook = output.includes(NOT_RECORDED);
  const wasRecorded =
    UNDER_RUN.test(command) &&
    (beganAtMs === undefined || hasNotice(output) || hasHitSince(workspace.board, agent, beganAtMs));
  if (!isLeftToHook && (wasRecorded || isWaysignOutput(steps, commandResult))) return undefined;

  const { handleCommandResult } = await import("../../../recall/command-end/command-result.ts");
  const options = {
    agent: () => agent,
    beganAtMs,
    mayHoldRun: true,
    offersCapture: workspace.config.settings["notices.new_failures"],
  };
  const { fingerprint, notice } = await handleCommandResult(workspace, commandResult, options);
  const wasShown = isLeftToHook && output.includes(`known failure ${fingerprint}`);
  return wasShown ? undefined : notice;
}
