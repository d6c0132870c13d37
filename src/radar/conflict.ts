import type { Board } from "../../coord/board.ts";
import { CONFLICT_REMEMBERED_MS } from "../base/limits.ts";

export interface Side {
  /** Null for the default branch. */
  worktree: string | null;
  branch: string | null;
}

/** Why a conflict is listed and never announced. */
export type Quiet = "lock_file" | "generated" | "filtered" | "merged" | "no_agent";

export interface Conflict {
  path: string;
  sides: [Side, Side];
  /** The second side is the default branch, or a worktree that has it checked out and adds nothing here. */
  withDefaultBranch: boolean;
  quiet: Quiet | null;
}

/** What the last pass found. */
export function storedConflicts(board: Board): Conflict[] {
  const rows = board.all<{ conflict: string }>("SELECT conflict FROM conflicts ORDER BY rowid");
  return rows.map(({ conflict }) => JSON.parse(conflict) as Conflict);
}

export function replaceConflicts(board: Board, conflicts: readonly Conflict[]): void {
  board.run("DELETE FROM conflicts");
  for (const conflict of conflicts) {
    board.run(
      "INSERT OR REPLACE INTO conflicts (key, conflict) VALUES (?, ?)",
      conflictKey(conflict),
      JSON.stringify(conflict),
    );
  }
}

/** Forgets announcements whose conflict has been gone for long. One that a stash hid for a moment is no news. */
export function ageAnnouncements(board: Board, nowMs: number): void {
  board.run("UPDATE announced_conflicts SET seen_at = ? WHERE key IN (SELECT key FROM conflicts)", nowMs);
  board.run("DELETE FROM announced_conflicts WHERE seen_at < ?", nowMs - CONFLICT_REMEMBERED_MS);
}

/** Returns false when it has been announced already. */
export function markAnnounced(board: Board, conflict: Conflict, nowMs: number): boolean {
  return (
    board.run(
      "INSERT OR IGNORE INTO announced_conflicts (key, seen_at) VALUES (?, ?)",
      conflictKey(conflict),
      nowMs,
    ) > 0
  );
}

function conflictKey(conflict: Conflict): string {
  return JSON.stringify([conflict.path, pairKey(conflict)]);
}

export function pairKey({ sides, withDefaultBranch }: Conflict): string {
  return JSON.stringify(
    withDefaultBranch ? [sides[0].worktree] : sides.map(({ worktree }) => worktree).sort(),
  );
}
