import { expect, test } from "vitest";
import { addPost } from "../../../coord/agents/posts.ts";
import { sendMessage, unreadCount } from "../../../coord/mail.ts";
import { enqueue, unsentEvents } from "../../../coord/outbox.ts";
import { addTask } from "../../../coord/tasks/edit.ts";
import { DAY } from "../../../src/core/time/duration.ts";
import { BOARD_KEPT } from "../../../src/fixes/cleanup/limits.ts";
import { tidyBoard } from "../../../src/fixes/cleanup/tidy-board.ts";
import { recordFailure } from "../../../src/fixes/recording/record-failure.ts";
import { testBoard } from "../../support/board.ts";
import { fixEvent, sampleOccurrence } from "../../support/events.ts";
import { times } from "../../support/scratch.ts";

const rows = (board, ...tables) => tables.map((table) => board.number(`SELECT count(*) FROM ${table}`));

test("old messages, failures and agents are deleted, and tasks and unsent fixes stay", () => {
  const { board, world, join } = testBoard();
  const [lead, visitor] = [join("lead"), join("visitor")];
  addTask(board, lead, { title: "Refunds", fileName: () => "refunds.md" });
  addPost(board, visitor, "hello");
  sendMessage(board, "visitor", lead.id, "unread");
  recordFailure(board, visitor, { occurrence: sampleOccurrence("boom") });
  enqueue(board, fixEvent("boom", "npm ci"));

  world.pass(31 * DAY);
  expect([tidyBoard(board, { isTrial: true }), ...rows(board, "posts")]).toEqual([1, 1]);
  tidyBoard(board);
  expect([...rows(board, "posts", "failures", "agents"), unreadCount(board, lead.id)]).toEqual([0, 1, 2, 1]);

  world.pass(60 * DAY);
  tidyBoard(board);
  expect(rows(board, "failures", "agents", "tasks")).toEqual([0, 1, 1]);
  expect(unsentEvents(board, { upTo: 10, limit: 10 })).toMatchObject([{ kind: "fix" }]);
});

test("however new they are, only so many posts stay", () => {
  const { board, join } = testBoard();
  const agent = join("chatty");
  board.write(() => times(BOARD_KEPT.rows + 5, (n) => addPost(board, agent, `post ${n}`)));
  tidyBoard(board);
  expect(board.all("SELECT text FROM posts ORDER BY id LIMIT 1")).toEqual([{ text: "post 5" }]);
});
