// What `run` does beside its command: it keeps the agent's heartbeat going, and then records the result and
// looks for a fix.

import type { Agent } from "../../../../coord/agents/agent.ts";
import { isSharing } from "../../../../coord/membership.ts";
import { ignoreBoardFault } from "../../../../coord/sqlite/fault.ts";
import { findRepository } from "../../../core/git/repository.ts";
import { SILENT } from "../../../core/operations/context.ts";
import { isCi } from "../../../core/system/ci.ts";
import { lines } from "../../../core/terminal/layout.ts";
import { callingAgent, heartbeatPeriodMs } from "../../../core/workspace/caller/identity.ts";
import { knowledgeLocationOf } from "../../../core/workspace/knowledge-location.ts";
import { isActive } from "../../../core/workspace/switch.ts";
import { type Caller, Workspace } from "../../../core/workspace/workspace.ts";
import type { CommandResult } from "../../../fingerprint/types.ts";
import { isIgnoredCommand } from "../../../fixes/capture/ignored.ts";
import { saveBaseline } from "../../../fixes/learning/learn-from-command.ts";
import { agentContextOf } from "../../../fixes/learning/live/worktree.ts";
import { wakeDaemon, wakeFollower, wakeRadar } from "../../../knowledge/daemon/wake.ts";
import {
  type CommandEndOptions,
  type CommandResponse,
  EMPTY_RESPONSE,
  handleCommandResult,
  notRecorded,
} from "../../../recall/command-end/command-result.ts";
import { newFixNotice } from "../../../recall/notices/failure-notice.ts";
import { logNotice } from "../../../recall/notices/notice-log.ts";
import { followSetting } from "../../../work/sharing/setting.ts";
import type { StandIn } from "../../../work/sharing/stand-in.ts";
import { recordTestRun } from "../../../work/test-runs/record.ts";
import type { RunResult } from "./spawn.ts";

/**
 * In CI with a team's knowledge base, `run` syncs by itself and starts no daemon. With the embedded database
 * there is no team to sync with.
 */
export async function openWorkspace(caller: Caller): Promise<Workspace> {
  const workspace = await Workspace.open({ ...caller, hasDeadline: true });
  if (!isCi(caller.env) || knowledgeLocationOf(workspace).kind === "embedded") return workspace;
  workspace.close();
  return Workspace.open({ ...workspace.caller, hasNoDaemon: true });
}

export function isWatched({ cwd, env }: Caller): boolean {
  try {
    return isActive(env, findRepository(cwd, env));
  } catch {
    // Opening the workspace fails in the same way, and reports it.
    return isActive(env, undefined);
  }
}

export async function watch(
  opening: Promise<Workspace>,
  command: string,
  finishing: Promise<RunResult>,
  beganAtMs: number,
): Promise<CommandResponse> {
  let workspace: Workspace | undefined;
  let heartbeats: NodeJS.Timeout | undefined;
  let standIn: StandIn | undefined;
  try {
    workspace = await opening;
    heartbeats = keepAlive(workspace);
    standIn = await standInIfSharing(workspace);
    const outcome = await recordRun(workspace, command, finishing, beganAtMs);
    const news = standIn ? await newsOfTasks(workspace) : [];
    return news.length > 0 ? { ...outcome, notice: lines(outcome.notice, ...news) } : outcome;
  } catch (error) {
    return { ...EMPTY_RESPONSE, notice: notRecorded(error) };
  } finally {
    clearInterval(heartbeats);
    standIn?.stop();
    workspace?.close();
  }
}

async function recordRun(
  workspace: Workspace,
  command: string,
  finishing: Promise<RunResult>,
  beganAtMs: number,
): Promise<CommandResponse> {
  const runner = workspace.caller.hasNoDaemon
    ? new (await import("./ci-sync.ts")).CiSync(workspace)
    : undefined;
  const { exitCode, output, wasInterrupted } = await finishing;
  const { caller, config } = workspace;
  const isWanted =
    config.settings["capture.failures"] &&
    !isIgnoredCommand(config, workspace.repository?.worktree, command, caller.cwd);
  if (wasInterrupted || !isWanted) return EMPTY_RESPONSE;
  const result = { command, exitCode, output: output(), environment: caller.env };
  await recordTestRun(workspace, result, { beganAtMs });
  const outcome = await handleResult(workspace, result, { beganAtMs, awaitPull: runner?.awaitPull });
  const unsent = await runner?.flush();
  return unsent ? { ...outcome, notice: lines(outcome.notice, unsent) } : outcome;
}

async function standInIfSharing(workspace: Workspace): Promise<StandIn | undefined> {
  if (!workspace.isBoardOpen || !isSharing(workspace.board)) return undefined;
  const standIn = new (await import("../../../work/sharing/stand-in.ts")).StandIn();
  standIn.watch(workspace.caller);
  return standIn;
}

/** Ends as any command on a board that shares its tasks does, and returns what that has to say. */
async function newsOfTasks(workspace: Workspace): Promise<string[]> {
  const context = new (await import("../../local-context.ts")).LocalContext(workspace, SILENT);
  try {
    context.agentEvenIfReadOnly();
    await context.finish();
    context.delivered();
    return context.warnings.map((warning) => `waysign: ${warning}`);
  } finally {
    await context.close();
  }
}

async function handleResult(
  workspace: Workspace,
  result: CommandResult & { command: string },
  listener: Pick<CommandEndOptions, "beganAtMs" | "awaitPull">,
): Promise<CommandResponse> {
  let found: Agent | undefined;
  function agent(): Agent {
    found ??= callingAgent(workspace);
    return found;
  }
  const outcome = await handleCommandResult(workspace, result, { ...listener, agent, offersCapture: true });
  let { notice } = outcome;
  try {
    const context = agentContextOf(workspace, agent());
    // Hooks save the baseline before the agent's next tool call. Under `run` there may be no hooks, so it is
    // saved now.
    await saveBaseline(context);
    notice ??= newFixNotice(context);
    if (notice) logNotice(workspace.board, context.agent, "run", notice);
  } catch (error) {
    ignoreBoardFault(error);
  }
  wakeDaemon(workspace);
  return { ...outcome, notice };
}

/**
 * Sends heartbeats and keeps the sync going, so that an agent in a long build keeps its claims, and has the
 * latest fixes if the build fails.
 */
function keepAlive(workspace: Workspace): NodeJS.Timeout {
  const beat = (): void => {
    try {
      callingAgent(workspace);
      followSetting(workspace);
      wakeDaemon(workspace);
      wakeRadar(workspace);
      wakeFollower(workspace);
    } catch {
      // If the error lasts, it is reported once the command has ended.
    }
  };
  beat();
  return setInterval(beat, heartbeatPeriodMs(workspace));
}
