// Runs random calls by the agents of several machines against one real list, with wrong clocks and a network that
// delays, repeats and loses what it carries. simulation/server.ts checks each line that the list takes, and
// simulation/outcome.ts checks the end. A failure prints its seed and steps.
import fc from "fast-check";
import { expect, test } from "vitest";
import { embedded, hasServer, openForSuite, server } from "../../support/engines.ts";
import {
  expectBoardsAlike,
  expectEachLineOnce,
  expectEachMessageOnce,
  expectHoldersTold,
  expectLosersTold,
} from "./simulation/outcome.ts";
import { Server } from "./simulation/server.ts";
import { Team } from "./simulation/team.ts";

const { db } = openForSuite(hasServer ? server : embedded);

/** RUNS=200 searches for longer. */
const RUNS = Number(process.env.RUNS ?? 8);
const PATIENCE = { timeout: RUNS * 20_000 };
const STEPS = 120;

/** How often each action is drawn. */
const USUAL = {
  ...{ add: 4, edit: 3, claim: 6, next: 4, force: 3, assign: 3, done: 5, release: 3, cancel: 1, reopen: 2 },
  ...{ post: 1, send: 2, end: 1, leave: 1, "end a subagent": 3, "resume a subagent": 3 },
  ...{ sync: 3, drain: 5, batch: 3, rush: 1, interleave: 2, wait: 5, jump: 2 },
  ...{ lose: 2, "lose an answer": 3, repeat: 4, cut: 2, absence: 3, die: 1, mend: 3, outage: 2 },
};
const UPSETS = { "turn off": 2, "turn on": 3, copy: 1, "back up": 3, restore: 2 };

const CHECKS = [expectBoardsAlike, expectEachLineOnce, expectEachMessageOnce, expectLosersTold];

/** Returns the cases of interest that have come up. */
async function simulate(weights, checks) {
  const cases = new Set();
  const note = (name) => cases.add(name);
  const step = fc.record({
    action: fc.constantFrom(...Object.entries(weights).flatMap(([name, weight]) => Array(weight).fill(name))),
    who: fc.nat(999),
    which: fc.nat(999),
    deliveries: fc.array(fc.nat(99), { maxLength: 4 }),
  });
  async function holds(steps) {
    const team = new Team(await Server.open(db, note), note);
    try {
      await team.start();
      for (const one of steps) await team.step(one);
      await team.heal();
      for (const check of checks) check(team);
    } finally {
      team.close();
    }
  }
  const steps = fc.array(step, { minLength: STEPS, maxLength: STEPS });
  // Shrinking would run hundreds of histories against the database.
  await fc.assert(fc.asyncProperty(steps, holds), { numRuns: RUNS, unbiased: true, endOnFailure: true });
  return [...cases];
}

test("a claim has one winner, nothing is lost or doubled, and all boards end alike", PATIENCE, async () => {
  expect(await simulate(USUAL, [...CHECKS, expectHoldersTold])).toEqual(
    expect.arrayContaining([
      ...["takeover from a lapsed board", "takeover from a stale agent", "forced", "runner-up", "handover"],
      ...["outdated", "refused fence", "cycle", "lost answer to a proposal", "repeated request"],
      ...["told of a lost claim", "told of a claim"],
    ]),
  );
});

test("boards also end alike after sharing was off, a copy of a board, or a restore", PATIENCE, async () => {
  expect(await simulate({ ...USUAL, ...UPSETS }, CHECKS)).toEqual(
    expect.arrayContaining(["off", "copy", "restore"]),
  );
});
