// What the board's copy does with a page of fixes from the knowledge base.
import { expect, test } from "vitest";
import { lastPosition } from "../../../coord/outbox.ts";
import { forgetChangeNumbers, storePulled } from "../../../src/fixes/board-copy/fixes/fix-copy.ts";
import { reviseFix, voteOnFix } from "../../../src/fixes/recording/record-fix.ts";
import { trustScore } from "../../../src/fixes/trust.ts";
import { withoutPrivateDiffs } from "../../../src/knowledge/model/change.ts";
import { boardWithAgents, draft, NO_REGION } from "./support.ts";

/** `seenPosition` is the last outbox event that the knowledge base had counted. */
const pull = (board, fix, changeNumber, seenPosition = lastPosition(board)) =>
  storePulled(board, { changes: [{ fix, changeNumber }], seenPosition });

const withSuccesses = (fix, successes) => ({ ...fix, ...trustScore(successes, 0) });

test("a vote that the knowledge base has not seen is replayed on the pulled fix, and one that it has seen is not", () => {
  const { board, west, join, record, stored } = boardWithAgents();
  const fix = record("Set the region");
  voteOnFix(board, west, fix, "success");
  const seenPosition = lastPosition(board);
  voteOnFix(board, join("north"), fix, "failure");
  voteOnFix(board, west, record("Another fix"), "failure");

  expect(pull(board, withSuccesses(fix, 3), 1, seenPosition)).toBe(1);
  expect(stored(fix)).toMatchObject({ successes: 3, failures: 1, trust: 0.625 });
});

test("an unsent revision survives a pull, with the vote on it", () => {
  const { board, east, west, record, stored } = boardWithAgents();
  const fix = record("Set the region");
  const seenPosition = lastPosition(board);
  voteOnFix(board, west, reviseFix(board, east, fix, draft("Set REGION=eu")).fix, "success");

  pull(board, withSuccesses(fix, 5), 1, seenPosition);
  expect(stored(fix)).toMatchObject({ version: 2, text: "Set REGION=eu", successes: 1 });
});

test("an unsent revision starts to wait when the pull shows that the fix was approved", () => {
  const { board, east, record, stored } = boardWithAgents();
  const fix = record("Set the region");
  const seenPosition = lastPosition(board);
  reviseFix(board, east, fix, draft("Set REGION=eu"));

  pull(board, { ...fix, approved: true }, 1, seenPosition);
  expect(stored(fix)).toMatchObject({
    text: "Set the region",
    approved: true,
    revision: { text: "Set REGION=eu" },
  });
});

test("an earlier change does not overwrite a later one, unless the board pulls afresh", () => {
  const { board, record, stored } = boardWithAgents();
  const fix = record("Set the region");
  pull(board, withSuccesses(fix, 2), 7);
  expect([pull(board, withSuccesses(fix, 1), 6), stored(fix).successes]).toEqual([0, 2]);
  forgetChangeNumbers(board);
  expect([pull(board, withSuccesses(fix, 1), 6), stored(fix).successes]).toEqual([1, 1]);
});

test("a global change is later than any project change, whatever their numbers", () => {
  const { board, record, stored } = boardWithAgents();
  const fix = record("Set the region");
  expect([pull(board, fix, 7), pull(board, { ...fix, global: true }, 1), pull(board, fix, 8)]).toEqual([
    1, 1, 0,
  ]);
  expect(stored(fix).global).toBe(true);
});

test("with learning.diffs off, a diff stays out of the outbox and survives a pull", () => {
  const { board, learn, stored, queued } = boardWithAgents();
  const diff = "--- a/settings\n+++ b/settings\n@@ -1,0 +1,1 @@\n+region=eu-north";
  const fix = learn(NO_REGION, { kind: "patch", files: ["settings"], diff }, { "learning.diffs": false });
  expect(queued("fix").map(({ change }) => [change.files, change.diff])).toEqual([[["settings"], undefined]]);

  pull(board, { ...withSuccesses(fix, 1), change: withoutPrivateDiffs(fix.change) }, 1);
  expect(stored(fix)).toMatchObject({ successes: 1, change: { diff } });
});
