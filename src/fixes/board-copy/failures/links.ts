// The board's copy of the fingerprints that a person has declared one failure.
import type { Board } from "../../../../coord/board.ts";
import { defineFact } from "../../../../coord/facts.ts";
import { type Link, linkedWith } from "../../../knowledge/linked.ts";

const linksFact = defineFact<{ boardId: string; changeNumber: number; links: Link[] }>("links");

export function sameFailures(board: Board, fingerprint: string): string[] {
  return linkedWith(linksFact.read(board)?.links ?? [], fingerprint);
}

/** Another process may have stored a later list already. */
export function storeLinks(board: Board, boardId: string, changeNumber: number, links: Link[]): void {
  const known = linksFact.read(board);
  const isOlder = known?.boardId === boardId && known.changeNumber > changeNumber;
  if (!isOlder && String(known?.links ?? []) !== String(links))
    linksFact.write(board, { boardId, changeNumber, links });
}
