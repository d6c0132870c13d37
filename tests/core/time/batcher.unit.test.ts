import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { Batcher, fulfilled } from "../../../src/core/time/batcher.ts";

test("items that arrive during a batch share the next, by key and up to the size", async () => {
  const batches = [];
  const batcher = new Batcher(async (key, items) => {
    batches.push(`${key}: ${items}`);
    await nextTurn();
    return items.map((item) => fulfilled(item * 10));
  }, 2);
  const results = [...[1, 2, 3, 4].map((item) => batcher.run("a", item)), batcher.run("b", 5)];
  expect(await Promise.all(results)).toEqual([10, 20, 30, 40, 50]);
  expect(batches).toEqual(["a: 1", "b: 5", "a: 2,3", "a: 4"]);
});

test("a failure reaches only its own item or batch", async () => {
  const batcher = new Batcher(async (_key, items) => {
    if (items.includes(1)) throw new Error("all");
    return items.map((item) => (item === 2 ? { status: "rejected", reason: "one" } : fulfilled(item)));
  }, 10);
  const outcomes = await Promise.allSettled([1, 2, 3].map((item) => batcher.run("a", item)));
  expect(outcomes.map(({ value, reason }) => value ?? String(reason))).toEqual(["Error: all", "one", 3]);
  expect(await batcher.run("a", 4)).toBe(4);
});
