// What a board stores about its sync with the knowledge base.

import type { Board } from "../../coord/board.ts";
import { defineFact } from "../../coord/facts.ts";
import { hasUnsent } from "../../coord/outbox.ts";
import type { ErrorJson } from "../core/errors.ts";
import { PULL_FRESH_MS } from "../core/limits.ts";
import type { RetentionDays } from "./model/retention.ts";
import type { PullCursors } from "./model/sync.ts";

export interface SyncState {
  /**
   * The board's id in the knowledge base. The board takes a new id whenever it starts over, which also
   * invalidates whatever a sync still running in another process is about to store.
   */
  boardId: string;
  baseId: string;
  address: string;
  projectId?: string;
  /**
   * The projects that the board belonged to before it started over. It is set until the board has resent
   * those of their fixes that are no longer in its outbox.
   */
  reseedFrom?: string[];
  sentPosition: number;
  cursors: PullCursors;
  pulledAtMs?: number;
  /**
   * Incremented whenever the board's copy is pulled from scratch, which invalidates any pull that began
   * before.
   */
  generation?: number;
  retention?: RetentionDays;
  /** Whether the team keeps a list of tasks for the project. */
  hasSharedTasks?: boolean;
  /**
   * Set when the address turns out to hold a new, empty knowledge base. The board must still send it these
   * retention periods and its tombstones.
   */
  lostRetention?: RetentionDays;
}

export const syncState = defineFact<SyncState>("sync");

/** Why the last sync failed, for `waysign status` to show. It is null after a sync that worked. */
export const lastSyncError = defineFact<ErrorJson | null>("sync trouble");

export function isCopyStale(board: Board): boolean {
  return (
    Math.abs(board.runtime.clock.now().wallMs - (syncState.read(board)?.pulledAtMs ?? 0)) > PULL_FRESH_MS
  );
}

/** Whether the daemon has work on this board. */
export function isSyncDue(board: Board): boolean {
  return isCopyStale(board) || hasUnsent(board);
}
