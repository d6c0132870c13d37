import { expect, test } from "vitest";
import { failureOnBoard } from "../../../src/fixes/board-copy/failures/failures.ts";
import { allFixes, fixesFor, revisedFixes } from "../../../src/fixes/board-copy/fixes/fix-copy.ts";
import { pendingFailures } from "../../../src/fixes/board-copy/pending.ts";
import { savePendingFailure } from "../../../src/fixes/recording/record-failure.ts";
import { recordFix, reviseFix, voteOnFix } from "../../../src/fixes/recording/record-fix.ts";
import { reviewFix } from "../../../src/fixes/recording/review-fix.ts";
import { boardWithAgents, draft, NO_PORT, NO_REGION } from "./support.ts";

const { fingerprint } = NO_REGION.failure;

function approvedFixWithRevision() {
  const shop = boardWithAgents();
  const review = (fix, verdict, version) =>
    reviewFix(shop.board, shop.west, fix, { verdict, version, global: false }).fix;
  const first = shop.record("Set the region");
  const { fix } = reviseFix(shop.board, shop.east, review(first, "approved", first), draft("Set REGION=eu"));
  return { ...shop, review, fix };
}

test("a recorded fix is redacted, and is both in the copy and in the outbox", () => {
  const { board, record, queued } = boardWithAgents();
  const fix = record("  Log in with hunter2\n");
  expect(fix).toMatchObject({ text: "Log in with <secret>", version: 1, trust: 0.5, origin: "recorded" });
  expect(fixesFor(board, fingerprint)).toEqual([fix]);
  expect(fixesFor(board, NO_PORT.failure.fingerprint)).toEqual([]);
  expect(queued("fix")).toMatchObject([{ fixId: fix.id, text: "Log in with <secret>" }]);
});

test("the same text is the same fix, from another agent and on another board", () => {
  const { board, west, record, queued } = boardWithAgents();
  const fix = record("Set the region");
  expect(recordFix(board, west, "shop", NO_REGION, draft("Set the region"))).toEqual({ fix, changed: false });
  expect(queued("fix")).toHaveLength(1);
  expect(boardWithAgents().record("Set the region").id).toBe(fix.id);
  expect(record("Set the region", NO_PORT).id).not.toBe(fix.id);
});

test("the same text with --global promotes the fix, and keeps its version and votes", () => {
  const { board, east, west, record } = boardWithAgents();
  const { id, versionId } = voteOnFix(board, west, record("Set the region"), "success").fix;
  expect(recordFix(board, east, "shop", NO_REGION, draft("Set the region", true)).changed).toBe(true);
  expect(allFixes(board)).toMatchObject([{ id, versionId, global: true, successes: 1 }]);
});

test("a failure that was only looked up is sent once it gets a fix", () => {
  const { board, record, queued } = boardWithAgents();
  savePendingFailure(board, NO_REGION);
  expect([pendingFailures(board).length, queued("failure").length]).toEqual([1, 0]);
  record("Set the region");
  expect([pendingFailures(board).length, queued("failure").length]).toEqual([0, 1]);
  expect(failureOnBoard(board, fingerprint).recorded).toBe(true);
});

test("a revision replaces an unapproved fix at once, and starts without votes", () => {
  const { board, east, west, record } = boardWithAgents();
  const first = voteOnFix(board, west, record("Set the region"), "success").fix;
  reviseFix(board, east, first, draft("Set REGION=eu"));
  expect(allFixes(board)).toMatchObject([
    { id: first.id, version: 2, text: "Set REGION=eu", successes: 0, trust: 0.5 },
  ]);
  expect(revisedFixes(board)).toEqual([]);
});

test("a revision of an approved fix waits until it is approved too", () => {
  const { board, fix, review } = approvedFixWithRevision();
  expect(revisedFixes(board)).toMatchObject([
    { version: 1, text: "Set the region", approved: true, revision: { version: 2, approved: false } },
  ]);
  expect(review(fix, "approved", fix.revision)).toMatchObject({
    version: 2,
    text: "Set REGION=eu",
    approved: true,
  });
  expect(revisedFixes(board)).toEqual([]);
});

test("rejecting a revision leaves the approved version in force", () => {
  const { board, fix, review } = approvedFixWithRevision();
  expect(review(fix, "rejected", fix.revision)).toMatchObject({
    version: 1,
    approved: true,
    rejected: false,
  });
  expect(revisedFixes(board)).toEqual([]);
});

test("rejecting the current version rejects its waiting revision too", () => {
  const { board, fix, review, queued } = approvedFixWithRevision();
  expect(review(fix, "rejected", fix)).toMatchObject({ version: 1, approved: false, rejected: true });
  expect(revisedFixes(board)).toEqual([]);
  expect(queued("review").slice(1)).toMatchObject([
    { versionId: fix.versionId, verdict: "rejected" },
    { versionId: fix.revision.versionId, verdict: "rejected" },
  ]);
});
