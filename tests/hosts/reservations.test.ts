import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DRIVERS } from "./drivers/all.ts";
import { Machine } from "./machine.ts";

describe.each(DRIVERS)("$name", (driver) => {
  test("an edit of a reserved path is denied once, with the holder's name", async () => {
    const machine = new Machine({ "prices.txt": "tea=3\n" });
    await machine.connect(driver);
    const worktree = machine.worktree("payments");
    const path = join(worktree, "prices.txt");
    const session = await machine.start(driver, worktree);
    await machine.waysign("reserve", "prices.txt", "--as", "pricing-agent");

    expect(await session.edit(path, "tea=3", "tea=4")).toContain("pricing-agent");
    expect(readFileSync(path, "utf8")).toBe("tea=3\n");
    const retried = await session.edit(path, "tea=3", "tea=4");
    expect(readFileSync(path, "utf8"), retried).toBe("tea=4\n");
    await session.finish();
  });
});
