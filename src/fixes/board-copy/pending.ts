// Pending failures: those that `recall` was asked about on this board, and that have no fix.
import type { Board } from "../../../coord/board.ts";
import { purgeErasedText, requestPurge } from "../../../coord/purge.ts";
import { askedFailures, type BoardFailure } from "./failures/failures.ts";
import { fixesFor } from "./fixes/fix-copy.ts";
import { isInUse } from "./fixes/offer.ts";

/** Newest first. A failure whose fixes are all withheld, such as by a rejection, is pending again. */
export function pendingFailures(board: Board): BoardFailure[] {
  const nowMs = board.runtime.clock.now().wallMs;
  return askedFailures(board).filter(
    ({ sighting: { failure } }) => !fixesFor(board, failure.fingerprint).some((fix) => isInUse(fix, nowMs)),
  );
}

/**
 * Erases what `recall` kept of a failure. If an agent has hit that failure too, its record stays, and is only
 * no longer pending.
 */
export function erasePending(board: Board, fingerprint: string): void {
  // The row under a fingerprint of older rules holds the same text, so match on the one inside the JSON.
  const isIt = "sighting ->> '$.failure.fingerprint' = ?";
  board.write(() => {
    board.run(`DELETE FROM failures WHERE ${isIt} AND NOT recorded`, fingerprint);
    board.run(`UPDATE failures SET pending = 0 WHERE ${isIt}`, fingerprint);
    requestPurge(board);
  });
  purgeErasedText(board);
}
