// The daemon runs the radar only while agents are active. A person may resolve a conflict while they are idle,
// so the page's server runs it in the daemon's place for as long as somebody looks.
import { setTimeout as sleep } from "node:timers/promises";
import { hasLinkedWorktrees } from "../../../core/git/repository.ts";
import { isJobRunning } from "../../../knowledge/daemon/running-jobs.ts";
import { storedConflicts } from "../../../work/radar/conflict.ts";
import { RadarWatcher } from "../../../work/radar/watcher.ts";
import type { PageOrigin } from "./origin.ts";

export class RadarStandIn {
  readonly #origin: PageOrigin;
  readonly #watcher = new RadarWatcher();
  readonly #viewers = new Set<AbortSignal>();
  #running = new AbortController();

  constructor(origin: PageOrigin) {
    this.#origin = origin;
  }

  watchUntil(viewerLeft: AbortSignal): void {
    if (this.#viewers.add(viewerLeft).size === 1) {
      this.#running = new AbortController();
      // It ends only by the abort.
      this.#keepWatch(this.#running.signal).catch(() => {});
    }
    viewerLeft.addEventListener("abort", () => {
      this.#viewers.delete(viewerLeft);
      if (this.#viewers.size === 0) this.#running.abort();
    });
  }

  async #keepWatch(signal: AbortSignal): Promise<void> {
    for (;;) {
      // After a fault the page shows an ageing time of scan, and "Scan now" gives the reason.
      await this.#look(signal).catch(() => {});
      await sleep(this.#watcher.pauseMs, undefined, { signal });
    }
  }

  async #look(signal: AbortSignal): Promise<void> {
    const workspace = await this.#origin.open();
    try {
      const { repository, boardFolder } = workspace;
      if (!repository || isJobRunning(boardFolder, "radar", Number.POSITIVE_INFINITY)) return;
      if (hasLinkedWorktrees(repository) || storedConflicts(workspace.board).length > 0)
        await this.#watcher.poll(workspace, signal);
    } finally {
      workspace.close();
    }
  }
}
