import { expect, test } from "vitest";
import { Retries } from "../../../src/surfaces/ui/server/retries.ts";

test("tries with one key run until one has succeeded, however they overlap", async () => {
  const retries = new Retries();
  let runs = 0;
  const failsOnce = async () => (++runs === 1 ? Promise.reject(new Error("busy")) : runs);
  const tries = [1, 2, 3].map(() => retries.once("key", "add", failsOnce).catch(({ message }) => message));
  expect(await Promise.all(tries)).toEqual(["busy", 2, 2]);
  await expect(retries.once("key", "add another", failsOnce)).rejects.toMatchObject({ code: "changed" });
  expect([
    await retries.once("other", "add", failsOnce),
    await retries.once(undefined, "add", failsOnce),
  ]).toEqual([3, 4]);
});
