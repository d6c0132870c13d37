import { expect, test } from "vitest";
import {
  enqueue,
  eventAt,
  lastPosition,
  markAllUnsent,
  markSent,
  outboxCounts,
  unsentEvents,
} from "../../coord/outbox.ts";
import { MINUTE, testBoard } from "../support/board.ts";

const DAY = 24 * 60 * MINUTE;
const add = (board, id) => enqueue(board, { id, kind: "note", format: 1, payload: { id } });
const unsent = (board) => unsentEvents(board, { upTo: lastPosition(board), limit: 10 }).map(({ id }) => id);

test("events are sent in order, and an id is queued only once", () => {
  const { board } = testBoard();
  expect(["a", "b", "a", "c"].map((id) => add(board, id))).toEqual([true, true, false, true]);
  markSent(board, 1, []);
  expect([unsent(board), lastPosition(board), outboxCounts(board).pending]).toEqual([["b", "c"], 3, 2]);
  markAllUnsent(board);
  expect(unsent(board)).toEqual(["a", "b", "c"]);
});

test("sent events stay for seven days, refused and unsent ones for good, and no position is used again", () => {
  const { board, world } = testBoard();
  for (const id of ["sent", "refused", "last"]) add(board, id);
  markSent(board, 2, [{ id: "refused", reason: "no" }]);
  world.pass(7 * DAY);
  markSent(board, 0, []);
  expect(eventAt(board, 1)).toBeDefined();
  world.pass(1);
  markSent(board, 0, []);
  expect([1, 2, 3].map((position) => eventAt(board, position)?.id)).toEqual([undefined, "refused", "last"]);
  expect(outboxCounts(board)).toMatchObject({ pending: 1, setAside: 1 });

  markSent(board, 3, []);
  world.pass(8 * DAY);
  markSent(board, 3, []);
  add(board, "new");
  expect(lastPosition(board)).toBe(4);
});
