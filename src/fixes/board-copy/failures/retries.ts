// The board's copy of how often each failure was retried without any change, and how often the retry passed.
import type { Board } from "../../../../coord/board.ts";
import type { RetryPayload } from "../../../knowledge/model/events.ts";
import type { RetryCounts } from "../../../knowledge/model/failures.ts";
import type { JoinResponse } from "../../../knowledge/model/sync.ts";

/** Undefined if no retry has ever passed, that is, if the failure is not flaky. */
export function retriesOf(board: Board, fingerprint: string): RetryCounts | undefined {
  return board.get("SELECT passed, tried FROM retries WHERE fingerprint = ? AND passed > 0", fingerprint);
}

export function countRetry(board: Board, { fingerprint, passed }: RetryPayload): void {
  board.run(
    `INSERT INTO retries VALUES (?, 1, ?)
     ON CONFLICT DO UPDATE SET tried = tried + 1, passed = passed + excluded.passed`,
    fingerprint,
    Number(passed),
  );
}

/**
 * Stores the counts from a sync. They only ever rise, since the board may have retries that it has not sent
 * yet.
 */
export function storeRetries(board: Board, flaky: JoinResponse["flaky"]): void {
  for (const counts of flaky) {
    board.run(
      `INSERT INTO retries VALUES (:fingerprint, :tried, :passed)
       ON CONFLICT DO UPDATE SET tried = max(tried, :tried), passed = max(passed, :passed)
       WHERE tried < :tried OR passed < :passed`,
      counts,
    );
  }
}
