// Runs the radar, which finds conflicts between worktrees, on each board that has asked for it, for as long
// as agents are active there.

import { setTimeout as sleep } from "node:timers/promises";
import { listedAgents } from "../../../coord/agents/agent.ts";
import { agentState } from "../../../coord/agents/liveness.ts";
import type { Log } from "../../core/log.ts";
import { explainFault } from "../../core/workspace/faults.ts";
import type { Caller, Workspace } from "../../core/workspace/workspace.ts";
import type { DaemonJob } from "../../knowledge/daemon/paths.ts";
import { setRadarRunning } from "../../knowledge/daemon/radar-state.ts";
import { catchUpOnHosts } from "../../work/needs/catch-up.ts";
import { RadarWatcher } from "../../work/radar/watcher.ts";
import { RADAR_POLL } from "./limits.ts";
import { withJobBoard } from "./open-board.ts";

export class Radars {
  readonly #caller: Caller;
  readonly #log: Log;
  readonly #running = new Map<string, Promise<void>>();
  readonly #stopping = new AbortController();

  constructor(caller: Caller, log: Log) {
    this.#caller = caller;
    this.#log = log;
  }

  get isBusy(): boolean {
    return this.#running.size > 0;
  }

  add(jobs: readonly DaemonJob[]): void {
    for (const job of jobs) {
      setRadarRunning(job.board, true);
      if (this.#running.has(job.board)) continue;
      const following = this.#follow(job).finally(() => {
        this.#running.delete(job.board);
        setRadarRunning(job.board, false);
      });
      this.#running.set(job.board, following);
    }
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#running.values());
  }

  async #follow(job: DaemonJob): Promise<void> {
    const { signal } = this.#stopping;
    const watcher = new RadarWatcher();
    const look = async (workspace: Workspace): Promise<boolean> => {
      // An agent that a usage limit has stopped without a hook still looks active, and would keep the radar going.
      catchUpOnHosts(workspace);
      await watcher.poll(workspace, signal);
      // The radar goes on until it has also compared the last edits of an agent that has just stopped.
      return hasActiveAgent(workspace) || !watcher.isUpToDate;
    };
    try {
      for (let pauseMs = RADAR_POLL.intervalMs; ; ) {
        await sleep(pauseMs, undefined, { signal });
        if (!(await withJobBoard(this.#caller, job, look))) return;
        const sparingMs = Math.min(watcher.pollMs / RADAR_POLL.share, RADAR_POLL.intervalMsMax);
        pauseMs = Math.max(RADAR_POLL.intervalMs, sparingMs, 2 * watcher.pollMs);
      }
    } catch (error) {
      // The board's next job starts the radar again.
      if (!signal.aborted) this.#log(`radar of ${job.board}: ${explainFault(error).message}`);
    }
  }
}

function hasActiveAgent({ board }: Workspace): boolean {
  const now = board.runtime.clock.now();
  return listedAgents(board).some((agent) => agentState(board.runtime, agent, now) === "active");
}
