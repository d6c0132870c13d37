// The board's copy of how often a plain retry was enough.
import type { Board } from "../../../../coord/board.ts";
import type { RetryPayload } from "../../../knowledge/events.ts";
import type { Joined, Retries } from "../../../knowledge/knowledge.ts";

/** Undefined for a failure that is not flaky. */
export function retriesOf(board: Board, fingerprint: string): Retries | undefined {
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

/** The board may be ahead by what it has not sent, so counts only rise. */
export function storeRetries(board: Board, flaky: Joined["flaky"]): void {
  for (const counts of flaky) {
    board.run(
      `INSERT INTO retries VALUES (:fingerprint, :tried, :passed)
       ON CONFLICT DO UPDATE SET tried = max(tried, :tried), passed = max(passed, :passed)
       WHERE tried < :tried OR passed < :passed`,
      counts,
    );
  }
}
