import fc from "fast-check";
import { expect, test } from "vitest";
import { allNeeds, mergeOrder } from "../../../src/work/worktrees/merge-order.ts";

const candidate = (path, fields = {}) => ({ path, after: [], isReady: true, rivals: 0, ...fields });
const orderOf = (...candidates) => mergeOrder(candidates).map(({ path }) => path);

test("prerequisites count most, then readiness, then the number of conflicts", () => {
  expect(
    orderOf(
      candidate("unready", { isReady: false }),
      candidate("dependent", { after: ["tangled", "unknown"] }),
      candidate("tangled", { rivals: 2 }),
      candidate("plain"),
    ),
  ).toEqual(["plain", "tangled", "dependent", "unready"]);
});

test("a cycle comes before what needs it, and after what it needs", () => {
  expect(
    orderOf(
      candidate("last", { after: ["b"] }),
      candidate("a", { after: ["b"] }),
      candidate("b", { after: ["a", "first"] }),
      candidate("first", { isReady: false }),
    ),
  ).toEqual(["first", "a", "b", "last"]);
});

test("in any graph each worktree comes once, and before one that it needs only in a cycle", () => {
  const fields = fc.record({
    after: fc.array(fc.nat(7), { maxLength: 2 }),
    isReady: fc.boolean(),
    rivals: fc.nat(3),
  });
  const holds = (rows) => {
    const candidates = rows.map((row, index) => ({ ...row, path: `${index}`, after: row.after.map(String) }));
    const [order, needs] = [orderOf(...candidates), allNeeds(candidates)];
    expect(order.toSorted()).toEqual(candidates.map(({ path }) => path));
    for (const { path, after } of candidates) {
      for (const later of after.filter((other) => order.indexOf(other) > order.indexOf(path)))
        expect(needs(later, path)).toBe(true);
    }
  };
  fc.assert(fc.property(fc.array(fields, { maxLength: 8 }), holds));
});
