// What a board remembers of its knowledge base.

import type { Board } from "../../coord/board.ts";
import { defineFact } from "../../coord/facts.ts";
import { hasUnsent } from "../../coord/outbox.ts";
import type { ErrorJson } from "../core/errors.ts";
import { PULL_FRESH_MS } from "../core/limits.ts";
import type { Cursors } from "./knowledge.ts";
import type { RetentionDays } from "./upkeep.ts";

export interface SyncState {
  /**
   * The board's id at the knowledge base. It takes a new one whenever it starts over, which also
   * voids what a sync still under way in another process is about to store.
   */
  boardId: string;
  baseId: string;
  address: string;
  projectId?: string;
  /** Until the fixes that the outbox no longer holds have been sent: the projects that were this board's. */
  reseedFrom?: string[];
  sentPosition: number;
  cursors: Cursors;
  pulledAtMs?: number;
  /** Rises whenever the copy is pulled afresh, which voids a pull that began before. */
  generation?: number;
  retention?: RetentionDays;
  /** Its address has come to hold a new, empty knowledge base, which has yet to be told this and what was forgotten. */
  lostRetention?: RetentionDays;
}

export const syncState = defineFact<SyncState>("sync");

/** Why the last sync failed, for `status` to show. Null after one that worked. */
export const syncTrouble = defineFact<ErrorJson | null>("sync trouble");

export function isCopyStale(board: Board): boolean {
  return (
    Math.abs(board.surroundings.clock.now().wallMs - (syncState.read(board)?.pulledAtMs ?? 0)) > PULL_FRESH_MS
  );
}

/** Whether the daemon has work on this board. */
export function isSyncDue(board: Board): boolean {
  return isCopyStale(board) || hasUnsent(board);
}
