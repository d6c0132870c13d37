import type { Board } from "../../../coord/board.ts";
import { membershipOf } from "../../../coord/membership.ts";
import { unsentCount } from "../../../coord/sharing/outgoing.ts";
import { isoTime } from "../../core/time/duration.ts";

export interface SharingView {
  /** When the board's copy was last brought up to date. */
  synced_at: string | null;
  /** The changes, messages and posts that wait for the team's list. */
  pending: number;
  read_only: boolean;
  error: string | null;
}

/** Null for a board that does not share its tasks. */
export function sharingView(board: Board): SharingView | null {
  const membership = membershipOf(board);
  if (!membership) return null;
  const { last, isReadOnly = false, failure } = membership;
  return {
    synced_at: last ? isoTime(last.atMs) : null,
    pending: unsentCount(board),
    read_only: isReadOnly,
    error: failure?.message ?? null,
  };
}
