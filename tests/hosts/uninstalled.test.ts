import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DRIVERS } from "./drivers/all.ts";
import { Machine } from "./machine.ts";

const TROUBLE = "waysign cannot start";

describe.each(DRIVERS)("$name", (driver) => {
  test("without waysign's launchers the host works, and the model is told once", async () => {
    const machine = new Machine({ "prices.txt": "tea=3\n" });
    await machine.connect(driver);
    rmSync(join(machine.box.env.WAYSIGN_HOME, "bin"), { recursive: true });
    const worktree = machine.worktree("payments");
    const path = join(worktree, "prices.txt");

    const session = await machine.start(driver, worktree);
    expect.soft(await session.read()).toContain(TROUBLE);
    const listed = await session.shell("cat prices.txt");
    expect(listed).toContain("tea=3");
    const edited = await session.edit(path, "tea=3", "tea=4");
    expect(readFileSync(path, "utf8"), edited).toBe("tea=4\n");
    expect(listed + edited).not.toContain(TROUBLE);
    await session.finish();
  });
});
