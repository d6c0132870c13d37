import { expect, test } from "vitest";
import { appliedTombstones, applyTombstones } from "../../../src/fixes/board-copy/apply-tombstones.ts";
import { allFailures } from "../../../src/fixes/board-copy/failures/failures.ts";
import { allFixes } from "../../../src/fixes/board-copy/fixes/fix-copy.ts";
import { reviseFix, voteOnFix } from "../../../src/fixes/recording/record-fix.ts";
import { logNotice, sentNotices } from "../../../src/recall/notices/notice-log.ts";
import { MINUTE } from "../../support/board.ts";
import { boardWithAgents, draft, NO_PORT, NO_REGION } from "./support.ts";

const [MACHINE, ADDRESS] = ["desk", "team"];
const OF_REGION = { selection: { fingerprints: [NO_REGION.failure.fingerprint] } };

function apply(board, fields) {
  const tombstone = {
    id: "first",
    at: "2026-01-01T00:00:00.000Z",
    ageMs: 0,
    selection: null,
    fixIds: [],
    ...fields,
  };
  return applyTombstones(board, [tombstone], MACHINE, ADDRESS);
}

const texts = (records) => records.map(({ text }) => text);
const fingerprints = (records) => records.map(({ sighting }) => sighting.failure.fingerprint);

test("a failure's tombstone erases it with its fixes, votes, events and notices, and nothing else", () => {
  const { board, east, west, hit, record, queued } = boardWithAgents();
  hit(east);
  hit(east, NO_PORT);
  const [erased, kept] = [record("Set the region"), record("Free a port", NO_PORT)];
  for (const fix of [erased, kept]) {
    voteOnFix(board, west, fix, "success");
    logNotice(board, west, "run", `Try fix ${fix.id}`);
  }

  expect(apply(board, OF_REGION)).toBe(true);
  expect(texts(allFixes(board))).toEqual(["Free a port"]);
  expect(fingerprints(allFailures(board))).toEqual([NO_PORT.failure.fingerprint]);
  expect(fingerprints(queued("failure"))).toEqual([NO_PORT.failure.fingerprint]);
  expect(queued("fix", "outcome").map(({ fixId }) => fixId)).toEqual([kept.id, kept.id]);
  expect(texts(sentNotices(board, 10))).toEqual([`Try fix ${kept.id}`]);
});

test("a fix's tombstone erases all its versions, and leaves its failure", () => {
  const { board, east, hit, record, queued } = boardWithAgents();
  hit(east);
  const { fix } = reviseFix(board, east, record("Set the region"), draft("Set REGION=eu"));
  apply(board, { fixIds: [fix.id] });
  expect([allFixes(board), queued("fix")]).toEqual([[], []]);
  expect(allFailures(board)).toHaveLength(1);
});

test("what the board wrote after the tombstone was made is kept", () => {
  const { board, world, record, queued } = boardWithAgents();
  record("Before");
  world.pass(10 * MINUTE);
  record("After");
  apply(board, { ...OF_REGION, ageMs: 5 * MINUTE });
  expect([texts(allFixes(board)), texts(queued("fix"))]).toEqual([["After"], ["After"]]);
});

test("a tombstone is applied only once, and is remembered with its knowledge base", () => {
  const { board, record } = boardWithAgents();
  apply(board, OF_REGION);
  record("Set the region");
  expect(apply(board, OF_REGION)).toBe(false);
  expect(texts(allFixes(board))).toEqual(["Set the region"]);
  expect([ADDRESS, "other"].map((from) => appliedTombstones(board, from).length)).toEqual([1, 0]);
});

test.each([
  [MACHINE, []],
  ["laptop", ["Set the region"]],
])("a tombstone for the machine %s leaves the fixes %j on the machine desk", (host, left) => {
  const { board, record } = boardWithAgents();
  record("Set the region");
  apply(board, { selection: { host } });
  expect(texts(allFixes(board))).toEqual(left);
});
