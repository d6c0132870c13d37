// Removes erased text from the free pages of the board's file. SQLite cannot do that in the transaction that
// erases it, so that transaction leaves a request.
import type { Board } from "./board.ts";
import { defineFact } from "./facts.ts";
import { ifWritable } from "./sqlite/fault.ts";

const isRequested = defineFact<boolean>("needs purge");

export const requestPurge = (board: Board): void => isRequested.write(board, true);

/** Call this outside a transaction. If the board is busy, the next call tries again. */
export function purgeErasedText(board: Board): void {
  if (!isRequested.read(board)) return;
  ifWritable(() => {
    board.purgeDeletedRows();
    isRequested.write(board, false);
  });
}
