// Syncs the boards that have asked for it, one at a time, and retries with backoff when a sync fails.

import type { Log } from "../../core/log.ts";
import { HOUR } from "../../core/time/duration.ts";
import { withJitter } from "../../core/time/retry.ts";
import { senderOf } from "../../core/workspace/caller/sender.ts";
import { explainFault } from "../../core/workspace/faults.ts";
import { addressOf, knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import type { Caller, Workspace } from "../../core/workspace/workspace.ts";
import { tidyBoardIfDue } from "../../fixes/cleanup/tidy-board.ts";
import { sync } from "../../fixes/sync/sync.ts";
import { readPitfalls } from "../../guides/pitfalls/cache.ts";
import { readPlaybooks } from "../../guides/playbooks/cache.ts";
import type { KnowledgeConnection } from "../../knowledge/connect.ts";
import type { DaemonJob } from "../../knowledge/daemon/paths.ts";
import { DAEMON_LOCKED_OUT_MS, DAEMON_RETRY_MS } from "./limits.ts";
import { withJobBoard } from "./open-board.ts";

export class BoardSyncer {
  readonly #caller: Caller;
  readonly #connect: () => Promise<KnowledgeConnection>;
  readonly #log: Log;
  readonly #known = new Map<string, DaemonJob>();
  readonly #due = new Map<string, DaemonJob>();
  readonly #failed = new Map<string, DaemonJob>();
  readonly #stopping = new AbortController();
  #working: Promise<void> | undefined;
  #retry: NodeJS.Timeout | undefined;
  #lockedOutSinceMs: number | undefined;
  #nextPruneMs = 0;
  #retryMs = DAEMON_RETRY_MS.first;

  constructor(caller: Caller, connect: () => Promise<KnowledgeConnection>, log: Log) {
    this.#caller = caller;
    this.#connect = connect;
    this.#log = log;
  }

  get isBusy(): boolean {
    return this.#working !== undefined;
  }

  /**
   * Whether the server keeps refusing the password or token that this daemon was started with. The daemon
   * then exits, since the next caller may start one with a newer secret.
   */
  get isLockedOut(): boolean {
    return performance.now() - (this.#lockedOutSinceMs ?? Number.POSITIVE_INFINITY) > DAEMON_LOCKED_OUT_MS;
  }

  add(jobs: Iterable<DaemonJob>): void {
    for (const job of jobs) {
      this.#known.set(job.board, job);
      this.#due.set(job.board, job);
    }
    if (this.#due.size === 0 || this.#stopping.signal.aborted) return;
    this.#working ??= this.#work();
  }

  /** Stops after the current batch, and returns the jobs that are not done. */
  async stop(): Promise<DaemonJob[]> {
    this.#stopping.abort();
    await this.#working;
    clearTimeout(this.#retry);
    return [...this.#due.values(), ...this.#failed.values()];
  }

  async #work(): Promise<void> {
    // A Map's iterator also visits the jobs that are added during the loop.
    for (const [board, job] of this.#due) {
      if (this.#stopping.signal.aborted) break;
      this.#due.delete(board);
      this.#failed.delete(board);
      await this.#serve(job).catch((error: unknown) => this.#recordFailure(job, error));
    }
    this.#working = undefined;
    this.#planRetry();
  }

  async #serve(job: DaemonJob): Promise<void> {
    const synced = await withJobBoard(this.#caller, job, async (workspace) => {
      // This refreshes the pitfalls, since a hook's quick check misses an old file that was edited in place.
      await readPitfalls(workspace);
      // This compiles the playbooks that are too large for a hook to compile.
      await readPlaybooks(workspace);
      const connection = await this.#connect();
      // The board's project now uses another knowledge base, which has its own daemon.
      if (addressOf(workspace, knowledgeLocationOf(workspace)) !== connection.address) return undefined;
      tidyBoardIfDue(workspace.board);
      const { signal } = this.#stopping;
      const done = await sync(workspace, connection, { signal });
      await this.#pruneIfDue(workspace, connection);
      return done;
    });
    if (!synced) {
      this.#known.delete(job.board);
      return;
    }
    this.#lockedOutSinceMs = undefined;
    for (const warning of synced.warnings) this.#log(`${job.board}: ${warning}`);
    // This board has changed a fix, so the other boards on this machine are synced to get it too.
    const others = [...this.#known.values()].filter(({ board }) => board !== job.board);
    if (synced.pushed > 0 && synced.pulled > 0) this.add(others);
  }

  /** The knowledge base itself decides whether pruning is due, so asking it once an hour is enough. */
  async #pruneIfDue(workspace: Workspace, { knowledge }: KnowledgeConnection): Promise<void> {
    if (performance.now() < this.#nextPruneMs) return;
    this.#nextPruneMs = performance.now() + HOUR;
    const request = { isRoutine: true, actor: { ...senderOf(workspace), agent: "waysign" } };
    try {
      while (!this.#stopping.signal.aborted && (await knowledge.prune(request)));
    } catch (error) {
      const { code, message } = explainFault(error);
      if (code !== "forbidden") this.#log(`retention: ${message}`);
    }
  }

  #recordFailure(job: DaemonJob, error: unknown): void {
    this.#failed.set(job.board, job);
    if (explainFault(error).details.refused_login) this.#lockedOutSinceMs ??= performance.now();
    if (!this.#stopping.signal.aborted) this.#log(`${job.board}: ${explainFault(error).message}`);
  }

  #planRetry(): void {
    clearTimeout(this.#retry);
    if (this.#failed.size === 0) {
      this.#retryMs = DAEMON_RETRY_MS.first;
      return;
    }
    this.#retry = setTimeout(() => this.add(this.#failed.values()), withJitter(this.#retryMs));
    this.#retryMs = Math.min(this.#retryMs * 2, DAEMON_RETRY_MS.max);
  }
}
