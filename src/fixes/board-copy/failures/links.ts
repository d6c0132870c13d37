// The board's copy of the links made by `waysign link`, which declare two fingerprints to be the same
// failure.
import type { Board } from "../../../../coord/board.ts";
import { defineFact } from "../../../../coord/facts.ts";
import { type FailureLink, linkedWith } from "../../../knowledge/model/links.ts";

const linksFact = defineFact<{ boardId: string; changeNumber: number; links: FailureLink[] }>("links");

/** This fingerprint and all that are linked to it. */
export function sameFailures(board: Board, fingerprint: string): string[] {
  return linkedWith(linksFact.read(board)?.links ?? [], fingerprint);
}

/** Stores the links that a sync has fetched, unless another process has stored a later list already. */
export function storeLinks(board: Board, boardId: string, changeNumber: number, links: FailureLink[]): void {
  const known = linksFact.read(board);
  const isOlder = known?.boardId === boardId && known.changeNumber > changeNumber;
  if (!isOlder && String(known?.links ?? []) !== String(links))
    linksFact.write(board, { boardId, changeNumber, links });
}
