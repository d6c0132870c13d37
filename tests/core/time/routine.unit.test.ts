import fc from "fast-check";
import { expect, test } from "vitest";
import { DAY, HOUR } from "../../../src/core/time/duration.ts";
import { checkSchedule } from "../../../src/core/time/routine.ts";

/** The times among `looks` at which it ran. */
function runsAt(looks) {
  let routine;
  return looks.filter((nowMs) => {
    const verdict = checkSchedule(routine, nowMs);
    routine = verdict === "due" ? { doneAtMs: nowMs } : verdict;
    return verdict === "due";
  });
}

test("after a long absence it waits one day, and then goes on daily", () => {
  const days = [0, 1, 1.5, 60, 60.5, 61, 62];
  expect(runsAt(days.map((day) => day * DAY))).toEqual([1, 61, 62].map((day) => day * DAY));
});

test("a clock that is far ahead for less than a day never makes it run", () => {
  const hours = fc.array(fc.integer({ min: 0, max: 23 }), { minLength: 1 });
  fc.assert(
    fc.property(fc.integer({ min: 8, max: 10_000 }), hours, (leapDays, looks) => {
      const wrong = looks.map((hour) => leapDays * DAY + hour * HOUR);
      expect(runsAt([0, ...wrong, DAY])).toEqual([DAY]);
    }),
  );
});
