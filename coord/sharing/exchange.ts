// The board's side of one exchange with the team's list: what it asks, and what it makes of the answer. The
// caller carries the two over the network, and holds no lock meanwhile.

import type { Board } from "../board.ts";
import { randomId } from "../ids.ts";
import { membershipOf, startCopyOver, updateMembership } from "../membership.ts";
import { purgeErasedText } from "../purge.ts";
import { applyErasure } from "../tasks/erase.ts";
import { type Renumbering, storeChanges } from "./incoming.ts";
import { notifyOfGrantedClaims } from "./notices.ts";
import { markMessagesSent, unsentMessages, waitingLines } from "./outgoing.ts";
import type { ExchangeAnswer, ExchangeRequest, Proposal } from "./protocol.ts";
import { currentRoster, isForeignRoster } from "./roster.ts";

export interface Exchange {
  request: ExchangeRequest;
  generation: number;
}

export interface ExchangeResult {
  /** The copy now has all that the list had when it answered. */
  isUpToDate: boolean;
  renumberings: Renumbering[];
}

/** Undefined if the board has stopped sharing. */
export function beginExchange(board: Board, machine: string, proposal?: Proposal): Exchange | undefined {
  return board.write(({ wallMs }) => {
    const membership = membershipOf(board);
    if (!membership) return undefined;
    const { boardKey, cursor, generation, failure } = membership;
    const request = {
      ...{ boardKey, machine, cursor, proposal },
      leaseMs: board.runtime.staleAfterMs,
      failedMsAgo: failure?.isOutage ? Math.max(0, Math.round(wallMs - failure.atMs)) : undefined,
      roster: currentRoster(board),
      waiting: waitingLines(board),
      messages: unsentMessages(board),
    };
    return { request, generation };
  });
}

export function finishExchange(
  board: Board,
  { request, generation }: Exchange,
  answer: ExchangeAnswer,
): ExchangeResult {
  const { verdict, listId, boardId, roster, changes } = answer;
  const dropped = { isUpToDate: false, renumberings: [] };
  const result = board.write(({ wallMs }) => {
    const membership = membershipOf(board);
    if (membership?.generation !== generation) return dropped;
    if (roster && isForeignRoster(board, roster)) {
      // The other copy keeps the old key, and with it the claims that were made under it.
      startCopyOver(board, { boardKey: randomId() });
      return dropped;
    }
    const isNewList = verdict === "start_over" || listId !== membership.cursor.listId;
    if (isNewList) startCopyOver(board);
    if (verdict === "accepted" || verdict === "outdated") markMessagesSent(board, request.messages);

    for (const erasure of changes.erasures) applyErasure(board, erasure, request.machine);
    const afterNumber = isNewList ? 0 : membership.cursor.changeNumber;
    const renumberings = changes.upTo > afterNumber ? storeChanges(board, boardId, changes, afterNumber) : [];
    notifyOfGrantedClaims(board);
    updateMembership(board, {
      cursor: { listId, changeNumber: Math.max(afterNumber, changes.upTo) },
      isReadOnly: verdict === "read_only",
      failure: undefined,
      ...(changes.isLastPage && { last: { atMs: wallMs, rosterStamp: request.roster.stamp } }),
    });
    return { isUpToDate: changes.isLastPage, renumberings };
  });
  purgeErasedText(board);
  return result;
}
