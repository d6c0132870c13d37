// What a board remembers of its knowledge base.

import type { Board } from "../../coord/board.ts";
import { defineFact } from "../../coord/facts.ts";
import { outboxCounts } from "../../coord/outbox.ts";
import type { ErrorJson } from "../base/errors.ts";
import { PULL_FRESH_MS } from "../base/limits.ts";
import type { Cursors } from "../knowledge/knowledge.ts";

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
}

export const syncState = defineFact<SyncState>("sync");

/** Why the last sync failed, for `status` to show. Null after one that worked. */
export const syncTrouble = defineFact<ErrorJson | null>("sync trouble");

/** Whether the daemon has work on this board: events to send, or a copy of fixes that has grown old. */
export function isSyncDue(board: Board): boolean {
  const ageMs = Math.abs(board.world.clock.now().wallMs - (syncState.read(board)?.pulledAtMs ?? 0));
  return ageMs > PULL_FRESH_MS || outboxCounts(board).pending > 0;
}
