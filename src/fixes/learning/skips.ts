// Counts the failures that agents got past without waysign being able to see how. `stats` and `doctor` report
// them. The board's table for them is `skipped_lessons`.
import type { Board } from "../../../coord/board.ts";
import { SKIPS_KEPT_MS } from "../limits.ts";

const SKIP_REASONS = {
  too_large: "the worktree was too large to compare, and the hooks had not seen every edit",
  shared_worktree: "another agent changed the same worktree",
  moved: "a checkout, reset or stash came between",
  changed_early: "a file changed before the failure's state was saved",
} as const;

export type SkipReason = keyof typeof SKIP_REASONS;

export function recordSkip(board: Board, reason: SkipReason): void {
  board.write(({ wallMs }) => {
    board.run("INSERT INTO skipped_lessons VALUES (?, ?)", reason, wallMs);
    board.run("DELETE FROM skipped_lessons WHERE at < ?", wallMs - SKIPS_KEPT_MS);
  });
}

/** The recent counts by reason, the most frequent first. */
export function recentSkips(board: Board): { reason: SkipReason; count: number; why: string }[] {
  const counted = board.all<{ reason: SkipReason; count: number }>(
    "SELECT reason, count(*) AS count FROM skipped_lessons WHERE at >= ? GROUP BY reason ORDER BY count DESC, reason",
    board.runtime.clock.now().wallMs - SKIPS_KEPT_MS,
  );
  return counted.map((skip) => ({ ...skip, why: SKIP_REASONS[skip.reason] }));
}
