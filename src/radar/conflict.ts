import type { Board } from "../../coord/board.ts";

export interface Side {
  /** Null for the default branch. */
  worktree: string | null;
  branch: string | null;
}

/** Why a conflict is listed and never announced. */
export type Quiet = "lock_file" | "generated" | "merged" | "no_agent";

export interface Conflict {
  path: string;
  sides: [Side, Side];
  /** The second side is the default branch, or a worktree that has it checked out and adds nothing here. */
  withDefaultBranch: boolean;
  quiet: Quiet | null;
}

export interface StoredConflict extends Conflict {
  announced: boolean;
}

/** What the last pass found. */
export function storedConflicts(board: Board): StoredConflict[] {
  const rows = board.all<{ conflict: string; announced: number }>(
    "SELECT conflict, announced FROM conflicts ORDER BY rowid",
  );
  return rows.map((row) => ({ ...(JSON.parse(row.conflict) as Conflict), announced: row.announced === 1 }));
}

export function replaceConflicts(board: Board, conflicts: readonly StoredConflict[]): void {
  board.run("DELETE FROM conflicts");
  for (const { announced, ...conflict } of conflicts) {
    const sql = "INSERT OR REPLACE INTO conflicts (key, conflict, announced) VALUES (?, ?, ?)";
    board.run(sql, conflictKey(conflict), JSON.stringify(conflict), Number(announced));
  }
}

export function conflictKey(conflict: Conflict): string {
  return JSON.stringify([conflict.path, pairKey(conflict)]);
}

export function pairKey({ sides, withDefaultBranch }: Conflict): string {
  return JSON.stringify(
    withDefaultBranch ? [sides[0].worktree] : sides.map(({ worktree }) => worktree).sort(),
  );
}
