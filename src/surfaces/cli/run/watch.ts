// What waysign does beside a running command: heartbeats, and hearing how it ended.

import type { Agent } from "../../../../coord/agents/agent.ts";
import { ignoreBoardFault } from "../../../../coord/fault.ts";
import { findRepository } from "../../../core/git/repository.ts";
import { lines } from "../../../core/terminal/layout.ts";
import { callingAgent, heartbeatPeriodMs } from "../../../core/workspace/caller/identity.ts";
import { knowledgeLocationOf } from "../../../core/workspace/knowledge-location.ts";
import { isActive } from "../../../core/workspace/switch.ts";
import { type Caller, Workspace } from "../../../core/workspace/workspace.ts";
import type { CommandResult } from "../../../fingerprint/types.ts";
import { keepNotice } from "../../../fixes/board-copy/notices.ts";
import { isIgnoredCommand } from "../../../fixes/capture/ignored.ts";
import { contextOf } from "../../../fixes/learning/live/worktree.ts";
import { saveBaseline } from "../../../fixes/learning/watch.ts";
import { wakeDaemon, wakeRadar } from "../../../knowledge/daemon/wake.ts";
import {
  type Heard,
  handleCommandResult,
  type Listener,
  NOTHING_HEARD,
  notRecorded,
} from "../../../recall/commands/command-result.ts";
import { newFixNotice } from "../../../recall/notices/failure-notice.ts";
import { isCi } from "./ci.ts";
import type { Finished } from "./spawn.ts";

/** With the embedded database, a runner has nobody to pull from or to flush to. */
export async function openWorkspace(caller: Caller): Promise<Workspace> {
  const workspace = await Workspace.open({ ...caller, isHurried: true });
  if (!isCi(caller.env) || knowledgeLocationOf(workspace).kind === "embedded") return workspace;
  workspace.close();
  return Workspace.open({ ...workspace.caller, hasNoDaemon: true });
}

export function isWatched({ cwd, env }: Caller): boolean {
  try {
    return isActive(env, findRepository(cwd, env));
  } catch {
    // Opening the workspace meets the same fault, and reports it.
    return isActive(env, undefined);
  }
}

export async function watch(
  opening: Promise<Workspace>,
  command: string,
  finishing: Promise<Finished>,
  beganAtMs: number,
): Promise<Heard> {
  let workspace: Workspace | undefined;
  let heartbeats: NodeJS.Timeout | undefined;
  try {
    workspace = await opening;
    heartbeats = keepAlive(workspace);
    const runner = workspace.caller.hasNoDaemon
      ? new (await import("./ci-sync.ts")).RunnerSync(workspace)
      : undefined;
    const { exitCode, output, wasInterrupted } = await finishing;
    const { caller, config } = workspace;
    const isWanted =
      config.settings["capture.failures"] &&
      !isIgnoredCommand(config, workspace.repository?.worktree, command, caller.cwd);
    if (wasInterrupted || !isWanted) return NOTHING_HEARD;
    const report = { command, exitCode, output: output(), environment: caller.env };
    const heard = await hear(workspace, report, { beganAtMs, awaitPull: runner?.awaitPull });
    const unsent = await runner?.flush();
    return unsent ? { ...heard, notice: lines(heard.notice, unsent) } : heard;
  } catch (error) {
    return { ...NOTHING_HEARD, notice: notRecorded(error) };
  } finally {
    clearInterval(heartbeats);
    workspace?.close();
  }
}

async function hear(
  workspace: Workspace,
  report: CommandResult & { command: string },
  listener: Pick<Listener, "beganAtMs" | "awaitPull">,
): Promise<Heard> {
  let found: Agent | undefined;
  function agent(): Agent {
    found ??= callingAgent(workspace);
    return found;
  }
  const heard = await handleCommandResult(workspace, report, { ...listener, agent, offersCapture: true });
  let { notice } = heard;
  try {
    const context = contextOf(workspace, agent());
    // No hook may follow, so the state to compare with is saved at once.
    await saveBaseline(context);
    notice ??= newFixNotice(context);
    if (notice) keepNotice(workspace.board, context.agent, "run", notice);
  } catch (error) {
    ignoreBoardFault(error);
  }
  wakeDaemon(workspace);
  return { ...heard, notice };
}

/** An agent in a long build keeps its claims, and the fixes on its board are fresh when the build fails. */
function keepAlive(workspace: Workspace): NodeJS.Timeout {
  const beat = (): void => {
    try {
      callingAgent(workspace);
      wakeDaemon(workspace);
      wakeRadar(workspace);
    } catch {
      // If it lasts, it is reported when the command has ended.
    }
  };
  beat();
  return setInterval(beat, heartbeatPeriodMs(workspace));
}
