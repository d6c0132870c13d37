// Runs the radar, which finds conflicts between worktrees, on one board for as long as agents are active there.

import { setTimeout as sleep } from "node:timers/promises";
import { ownAgentStates } from "../../../coord/agents/liveness.ts";
import type { Caller, Workspace } from "../../core/workspace/workspace.ts";
import type { DaemonJob } from "../../knowledge/daemon/paths.ts";
import { catchUpOnHosts } from "../../work/needs/catch-up.ts";
import { RadarWatcher } from "../../work/radar/watcher.ts";
import { withJobBoard } from "./open-board.ts";

export async function runRadar(daemon: Caller, job: DaemonJob, signal: AbortSignal): Promise<void> {
  const watcher = new RadarWatcher();
  const look = async (workspace: Workspace): Promise<boolean> => {
    // An agent that a usage limit has stopped without a hook still looks active, and would keep the radar going.
    catchUpOnHosts(workspace);
    await watcher.poll(workspace, signal);
    // The radar goes on until it has also compared the last edits of an agent that has just stopped.
    return ownAgentStates(workspace.board).includes("active") || !watcher.isUpToDate;
  };
  do await sleep(watcher.pauseMs, undefined, { signal });
  while (await withJobBoard(daemon, job, look));
}
