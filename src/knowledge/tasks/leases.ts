// Leases, on the server's clock. A board's lease covers all of its agents, and every request renews it. When one
// runs out, that is stored as a change like any other, so no board ever compares its own clock with the server's.
import { boardOfAgent } from "../../../coord/ids.ts";
import type { RosterVersion } from "../../../coord/sharing/protocol.ts";
import { SHARED_TASKS } from "../limits.ts";
import type { ListedBoard, ListState } from "./list-state.ts";
import type { BoardRequest } from "./request.ts";

/** Gives the batch its change number. Boards that wait for changes are woken only for an `announced` one. */
export function markChanged({ header, nextNumber }: ListState, urgency: "announced" | "quiet"): void {
  header.changeNumber = nextNumber;
  if (urgency === "announced") header.announcedNumber = nextNumber;
}

function changeBoard(list: ListState, board: ListedBoard, urgency: "announced" | "quiet"): void {
  board.changeNumber = list.nextNumber;
  list.touchedBoards.add(board);
  markChanged(list, urgency);
}

/**
 * If a board has failed to reach the list, and no board has reached it since, the fault may have been the
 * server's. Nobody could renew a lease then, so each starts again.
 */
export function allowForOutage(list: ListState, { failedMsAgo }: BoardRequest): void {
  const { heardMs, nowMs } = list.header;
  if (failedMsAgo === undefined || heardMs > nowMs - failedMsAgo) return;
  for (const board of list.boards.values()) {
    if (board.isLapsed) continue;
    board.renewedMs = nowMs;
    list.touchedBoards.add(board);
  }
}

/** A lease that was running when the server or the service went down starts again when that is back. */
export function endLapsedLeases(list: ListState): void {
  const { nowMs, startedMs } = list.header;
  for (const board of list.boards.values()) {
    if (board.isLapsed || nowMs - Math.max(board.renewedMs, startedMs) <= board.leaseMs) continue;
    board.isLapsed = true;
    changeBoard(list, board, "announced");
  }
}

/** Renews the board's lease, and takes its roster unless a newer one has arrived. Returns the newest. */
export function renewLease(list: ListState, request: BoardRequest): RosterVersion {
  const { boardId, machine, leaseMs, roster, token } = request;
  const { nowMs } = list.header;
  const board = list.boards.get(boardId) ?? addBoard(list, boardId, request);
  const isNewer = roster.sequence > board.rosterSequence;
  // The times at which its agents were last seen are passed on now and then, and wake nobody.
  const isAged = roster.stamp === board.rosterStamp && nowMs - board.rosterMs > SHARED_TASKS.rosterAgeMs;
  if (isNewer || board.isLapsed) changeBoard(list, board, "announced");
  else if (isAged) changeBoard(list, board, "quiet");
  if (isNewer || isAged) {
    const { agents, sequence, stamp } = roster;
    Object.assign(board, { agents, rosterSequence: sequence, rosterStamp: stamp, rosterMs: nowMs });
  }
  const renewal = { leaseMs, renewedMs: nowMs, isLapsed: false };
  list.touchedBoards.add(Object.assign(board, renewal, { machine, token: token?.name ?? null }));
  return { sequence: board.rosterSequence, stamp: board.rosterStamp };
}

/**
 * History can bring back a claim whose board the list has lost. That board gets a lease, so that it has the
 * time to report before its task can be taken.
 */
export function leaseToRestoredHolder(
  list: ListState,
  holderId: string,
  { leaseMs }: Pick<BoardRequest, "leaseMs">,
): void {
  const boardId = boardOfAgent(holderId) ?? "";
  const board = list.boards.get(boardId) ?? addBoard(list, boardId, { machine: "", leaseMs });
  if (board.rosterSequence === 0) changeBoard(list, board, "announced");
}

function addBoard(
  list: ListState,
  id: string,
  { machine, leaseMs }: Pick<BoardRequest, "machine" | "leaseMs">,
): ListedBoard {
  const { nowMs } = list.header;
  const board = {
    ...{ id, machine, token: null, rosterSequence: 0, rosterStamp: "", rosterMs: nowMs },
    ...{ leaseMs, renewedMs: nowMs, isLapsed: false, toldNumber: null, changeNumber: list.nextNumber },
  };
  list.boards.set(id, board);
  return board;
}
