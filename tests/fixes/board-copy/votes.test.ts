import { expect, test } from "vitest";
import { fixesFor } from "../../../src/fixes/board-copy/fixes/fix-copy.ts";
import { fixStateOf } from "../../../src/fixes/board-copy/fixes/offer.ts";
import { QUIET_FIX_MS } from "../../../src/fixes/limits.ts";
import { voteOnFix } from "../../../src/fixes/recording/record-fix.ts";
import { reviewFix } from "../../../src/fixes/recording/review-fix.ts";
import { castObservedVote } from "../../../src/fixes/recording/votes.ts";
import { votesByToken } from "../../../src/fixes/trust.ts";
import { boardWithAgents, NO_REGION } from "./support.ts";

const SETUP = { kind: "setup", commands: ["npm run configure"] };

test("an agent has one vote, which it may change, and another once it hits the failure again", () => {
  const { board, west, hit, record } = boardWithAgents();
  const fix = record("Set the region");
  const vote = (outcome) => voteOnFix(board, west, fix, outcome);
  hit(west);
  expect(vote("success").fix).toMatchObject({ successes: 1, failures: 0, trust: 0.6 });
  expect(vote("success").changed).toBe(false);
  expect(vote("failure").fix).toMatchObject({ successes: 0, failures: 1, trust: 0.4 });
  hit(west);
  expect(vote("success").fix).toMatchObject({ successes: 1, failures: 1, trust: 0.5 });
});

test("an observed vote counts once for each agent, and never replaces feedback", () => {
  const { board, west, join, hit, record, stored } = boardWithAgents();
  const [fix, north] = [record("Set the region"), join("north")];
  for (const _ of ["first time", "second time"]) {
    hit(west);
    castObservedVote(board, west, fix, "success");
  }
  voteOnFix(board, north, fix, "failure");
  castObservedVote(board, north, fix, "success");
  expect(stored(fix)).toMatchObject({ successes: 1, failures: 1 });
});

test("an author's observed pass does not count, but its failure does", () => {
  const { board, east, record, stored } = boardWithAgents();
  const fix = record("Set the region");
  castObservedVote(board, east, fix, "success");
  castObservedVote(board, east, fix, "failure");
  expect(stored(fix)).toMatchObject({ successes: 0, failures: 1 });
});

test("the third failure stops a fix from being offered", () => {
  const { board, join, record } = boardWithAgents();
  const fix = record("Set the region");
  const states = ["a", "b", "c"].map((name) => fixStateOf(voteOnFix(board, join(name), fix, "failure").fix));
  expect(states).toEqual(["offered", "offered", "failing"]);
});

test("fixes are ranked by approval, then trust, then age", () => {
  const { board, world, west, record } = boardWithAgents();
  const [approved, trusted] = ["approved", "trusted", "older", "newer"].map((text) => {
    world.pass(1000);
    return record(text);
  });
  voteOnFix(board, west, trusted, "success");
  voteOnFix(board, west, approved, "failure");
  reviewFix(board, west, approved, { verdict: "approved", version: approved, global: false });
  const ranked = fixesFor(board, NO_REGION.failure.fingerprint).map(({ text }) => text);
  expect(ranked).toEqual(["approved", "trusted", "newer", "older"]);
});

test("behind a service, a second agent's vote is reported but leaves the trust as it is", () => {
  const { board, west, join, record } = boardWithAgents();
  votesByToken.write(board, true);
  const fix = record("Set the region");
  voteOnFix(board, west, fix, "success");
  expect(voteOnFix(board, join("north"), fix, "success").fix).toMatchObject({
    successes: 1,
    trust: 0.6,
    reports: { successes: 2, failures: 0 },
  });
});

test("an observed fix is quiet until another agent hits its failure", () => {
  const { world, east, west, hit, learn, stored } = boardWithAgents();
  const fix = learn(NO_REGION, SETUP);
  const states = [east, west].map((agent) => {
    hit(agent);
    return fixStateOf(stored(fix), world.time.wallMs);
  });
  expect(states).toEqual(["quiet", "offered"]);
});

test("a quiet fix that has expired stays expired when another agent hits its failure", () => {
  const { world, west, hit, learn, stored } = boardWithAgents();
  const fix = learn(NO_REGION, SETUP);
  world.pass(QUIET_FIX_MS + 1);
  hit(west);
  expect(fixStateOf(stored(fix), world.time.wallMs)).toBe("expired");
});
