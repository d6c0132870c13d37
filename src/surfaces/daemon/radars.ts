// Keeps the radar going on each board that has called, for as long as agents are active there.
import { setTimeout as sleep } from "node:timers/promises";
import { listedAgents } from "../../../coord/agents/agent.ts";
import { agentState } from "../../../coord/agents/liveness.ts";
import type { Log } from "../../core/log.ts";
import { explainFault } from "../../core/workspace/faults.ts";
import type { Caller, Workspace } from "../../core/workspace/workspace.ts";
import type { Call } from "../../knowledge/daemon/paths.ts";
import { noteRadar } from "../../knowledge/daemon/radar-note.ts";
import { RadarWatcher } from "../../work/radar/watcher.ts";
import { RADAR_LOOK } from "./limits.ts";
import { withCalledBoard } from "./open-board.ts";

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

  add(calls: readonly Call[]): void {
    for (const call of calls) {
      noteRadar(call.board, true);
      if (this.#running.has(call.board)) continue;
      const following = this.#follow(call).finally(() => {
        this.#running.delete(call.board);
        noteRadar(call.board, false);
      });
      this.#running.set(call.board, following);
    }
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#running.values());
  }

  async #follow(call: Call): Promise<void> {
    const { signal } = this.#stopping;
    const watcher = new RadarWatcher();
    const look = async (workspace: Workspace): Promise<boolean> => {
      await watcher.look(workspace, signal);
      // The edits of an agent that has just stopped are still to be compared.
      return hasActiveAgent(workspace) || !watcher.isUpToDate;
    };
    try {
      for (let pauseMs = RADAR_LOOK.intervalMs; ; ) {
        await sleep(pauseMs, undefined, { signal });
        if (!(await withCalledBoard(this.#caller, call, look))) return;
        const sparingMs = Math.min(watcher.lookMs / RADAR_LOOK.share, RADAR_LOOK.intervalMsMax);
        pauseMs = Math.max(RADAR_LOOK.intervalMs, sparingMs, 2 * watcher.lookMs);
      }
    } catch (error) {
      // The board's next call starts it again.
      if (!signal.aborted) this.#log(`radar of ${call.board}: ${explainFault(error).message}`);
    }
  }
}

function hasActiveAgent({ board }: Workspace): boolean {
  const now = board.surroundings.clock.now();
  return listedAgents(board).some((agent) => agentState(board.surroundings, agent, now) === "active");
}
