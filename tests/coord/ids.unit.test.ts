import { expect, test } from "vitest";
import { timeOrderedId } from "../../coord/ids.ts";
import { times } from "../support/scratch.ts";

test("ids sort by their time, also where it gains a digit", () => {
  const ids = [0, 35, 36, 1000.5, 36 ** 8 - 1, 36 ** 8].map(timeOrderedId);
  expect(ids.toSorted()).toEqual(ids);
  for (const id of ids) expect(id).toMatch(/^[\da-z]{24}$/);
});

test("ids of one moment differ", () => {
  expect(new Set(times(1000, () => timeOrderedId(1000))).size).toBe(1000);
});
