// Keeps one board in step with its team while agents work there. It waits for the server's word that fixes or
// tasks have changed, sends the board's own changes, and renews its lease.

import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { changeMarkerFile } from "../../../coord/board.ts";
import { membershipOf } from "../../../coord/membership.ts";
import { notifyIfCutOff } from "../../../coord/sharing/cut-off.ts";
import { BoardFault } from "../../../coord/sqlite/fault.ts";
import { WaysignError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { withJitter } from "../../core/time/retry.ts";
import { Waker } from "../../core/time/waker.ts";
import { explainFault } from "../../core/workspace/faults.ts";
import { addressOf, knowledgeLocationOf } from "../../core/workspace/knowledge-location.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { sync } from "../../fixes/sync/sync.ts";
import type { KnowledgeConnection } from "../../knowledge/connect.ts";
import type { ChangeNumbers } from "../../knowledge/model/sync.ts";
import { syncState } from "../../knowledge/sync-state.ts";
import { listClient } from "./connect.ts";
import { hasNews, hasWork, isRenewalDue, lookPeriodMs } from "./due.ts";
import { FOLLOWING } from "./limits.ts";
import { followSetting } from "./setting.ts";

export interface FollowerOptions {
  boardFolder: string;
  connection: KnowledgeConnection;
  /**
   * Opens the board for one look, so that each sees the current settings and survives a repair. It gives
   * undefined if the board is gone.
   */
  withWorkspace<Result>(look: (workspace: Workspace) => Promise<Result>): Promise<Result | undefined>;
  /** Asked after each look. By default the follower goes on while agents are at work. */
  isWanted?(workspace: Workspace): boolean;
  log: Log;
  signal: AbortSignal;
}

export class Follower {
  readonly #options: FollowerOptions;
  readonly #waker = new Waker();
  #isOver = false;
  #watched: { projectId: string; sharesTasks: boolean } | undefined;
  /** What the server has last reported, and the report after which fixes were last pulled. */
  #latest: ChangeNumbers | undefined;
  #pulled: ChangeNumbers | undefined;
  #quietMs: number = FOLLOWING.quietMs;
  #markerAtMs: number | undefined;

  constructor(options: FollowerOptions) {
    this.#options = options;
  }

  /** Returns when it is no longer wanted. It outlasts an outage, and throws any other error. */
  async run(): Promise<void> {
    const { signal, withWorkspace, log } = this.#options;
    signal.addEventListener("abort", this.#waker.wake);
    void this.#watchServer();
    try {
      for (let failures = 0; !signal.aborted; ) {
        const isWanted = await withWorkspace(async (workspace) => {
          try {
            if (!(await this.#look(workspace))) return false;
            failures = 0;
          } catch (error) {
            if (!mayPass(error)) throw error;
            if (!(error instanceof BoardFault)) notifyIfCutOff(workspace.board);
            if (failures++ === 0) log(`${workspace.boardFolder}: ${explainFault(error).message}`);
          }
          return this.#options.isWanted?.(workspace) ?? hasWork(workspace.board);
        });
        if (!isWanted) return;
        if (failures === 0) await this.#untilChange();
        else
          await this.#waker.wait(
            withJitter(Math.min(FOLLOWING.tickMs * 2 ** failures, FOLLOWING.retryMsMax)),
          );
      }
    } finally {
      this.#isOver = true;
      signal.removeEventListener("abort", this.#waker.wake);
    }
  }

  /** Returns false if the board's project has moved to another knowledge base. */
  async #look(workspace: Workspace): Promise<boolean> {
    const { connection, log, signal } = this.#options;
    const { board } = workspace;
    if (addressOf(workspace, knowledgeLocationOf(workspace)) !== connection.address) return false;
    // Only a caller turns sharing on, since a variable of its own may have turned it off.
    if (membershipOf(board)) followSetting(workspace);
    const [latest, membership] = [this.#latest, membershipOf(board)];
    if (membership) {
      this.#quietMs = lookPeriodMs(board);
      const isBehind = (latest?.tasks ?? 0) > membership.cursor.changeNumber;
      if (isBehind || isRenewalDue(board, membership) || hasNews(board, membership))
        await listClient(workspace, async () => connection, { progress: () => {}, warn: log }).sync();
    }
    const pulled = this.#pulled ?? syncState.read(board)?.cursors;
    if (latest && (latest.project !== pulled?.project || latest.global !== pulled.global)) {
      await sync(workspace, connection, { signal });
      this.#pulled = latest;
    }
    const projectId = syncState.read(board)?.projectId;
    this.#watched =
      projectId === undefined ? undefined : { projectId, sharesTasks: membership !== undefined };
    return true;
  }

  /** Waits until the server reports a change, the board has one, or time alone may have made an agent stale. */
  async #untilChange(): Promise<void> {
    const marker = changeMarkerFile(this.#options.boardFolder);
    const changedAtMs = (): number | undefined => statSync(marker, { throwIfNoEntry: false })?.mtimeMs;
    const [before, endMs] = [this.#markerAtMs, performance.now() + this.#quietMs];
    do if (await this.#waker.wait(Math.min(FOLLOWING.tickMs, this.#quietMs))) break;
    while (changedAtMs() === before && performance.now() < endMs);
    this.#markerAtMs = changedAtMs();
  }

  async #watchServer(): Promise<void> {
    const { connection, signal } = this.#options;
    while (!this.#isOver && !signal.aborted) {
      const watched = this.#watched;
      const pause = sleep(watched ? FOLLOWING.askMs : FOLLOWING.tickMs, undefined, { ref: false });
      if (watched) {
        const { project = 0, global = 0, tasks = 0 } = this.#latest ?? {};
        const seen = { project, global, ...(watched.sharesTasks && { tasks }) };
        try {
          const latest = await connection.knowledge.awaitChange({ projectId: watched.projectId, seen });
          if (!isDeepStrictEqual(latest, this.#latest)) this.#waker.wake();
          this.#latest = latest;
        } catch (error) {
          // An older service lacks the call. Fixes then come with the usual sync, every five minutes.
          if (error instanceof WaysignError && error.code === "not_found") return;
          await sleep(withJitter(FOLLOWING.askMs), undefined, { ref: false });
        }
      }
      await pause;
    }
  }
}

/** A refused login is not waited out, since only a new process can have the new secret. */
function mayPass(error: unknown): boolean {
  const { code, details } = explainFault(error);
  return !details.refused_login && ["knowledge_unavailable", "rate_limited", "board_busy"].includes(code);
}
