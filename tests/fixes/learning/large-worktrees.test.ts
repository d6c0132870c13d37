// Learning where git cannot list all of a worktree's changes while an agent waits.

import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { LARGE_INDEX_BYTES } from "../../../src/fixes/learning/limits.ts";
import { BASELINE } from "../../../src/fixes/limits.ts";
import { writeProgram } from "../../support/desktop.ts";
import { CHECK, FIXED, failAndFix, shop, shopWithKnowledge } from "../../support/learning.ts";
import { times, writeFiles } from "../../support/scratch.ts";

const PATCH = "--- a/settings\n+++ b/settings\n@@ -1,1 +1,1 @@\n-region=us\n+region=eu-north";
const clutter = () => Object.fromEntries(times(BASELINE.files + 100, (n) => [`data/${n}.json`, "{}\n"]));

/** Git then takes too long over a whole worktree, as it does with 200,000 files, while `slow` is in it. */
function slowDownGit(box) {
  const [bin, real] = [box.folder("bin"), execFileSync("which", ["git"], { encoding: "utf8" }).trim()];
  const script = `case "$*" in *" -- "*) ;; *" status "*) [ -e slow ] && exec sleep 5 ;; esac\nexec ${real} "$@"\n`;
  writeProgram(bin, "git", `#!/bin/sh\n${script}`);
  box.env.PATH = `${bin}:${box.env.PATH}`;
}

/** Long names make the index as large as that of 100,000 files. */
function inflateIndex(box, cwd) {
  const options = { cwd, env: box.env, encoding: "utf8" };
  const empty = execFileSync("git", ["hash-object", "-w", "--stdin"], { ...options, input: "" }).trim();
  const folder = "deep/".repeat(700);
  const input = times(Math.ceil(LARGE_INDEX_BYTES / 3000), (n) => `100644 ${empty}\t${folder}${n}\n`).join(
    "",
  );
  execFileSync("git", ["update-index", "--index-info"], { ...options, input });
}

describe("with thousands of untracked files", () => {
  test("a fix is learned, through the shell too", async () => {
    const { agent, fixes } = shop({ settings: "region=us\n" });
    const east = await agent("east");
    writeFiles(east.cwd, clutter());
    await east.bash(CHECK);
    await east.bash("echo region=eu-north > settings");
    await east.bash(CHECK);
    expect(await fixes()).toMatchObject([{ files: ["settings"], diff: PATCH }]);
  });

  test("an edit of one of the oldest gives its lines, and not the whole file", async () => {
    const { agent, fixes } = shop();
    const east = await agent("east");
    writeFiles(east.cwd, { "old.js": "const a = 1;\nconst b = c;\n" });
    writeFiles(east.cwd, clutter());
    await east.bash("node old.js");
    await east.edit("old.js", "const a = 1;\nconst b = a;\n");
    await east.bash("node old.js");
    expect((await fixes())[0].diff).toMatch(/-const b = c;\n\+const b = a;$/);
  });
});

describe.each([
  ["git is too slow", (_, cwd) => writeFiles(cwd, { slow: "" })],
  ["the index is large", inflateIndex],
])("where %s", (_, enlarge) => {
  async function setUp(project = shop()) {
    slowDownGit(project.box);
    const east = await project.agent("east");
    // An uncommitted change that no hook has seen.
    writeFiles(east.cwd, { settings: "region=us\n" });
    return { ...project, east, slowDown: () => enlarge(project.box, east.cwd) };
  }

  test("a fix is made of the edits that the hooks saw, without what git ignores", async () => {
    const { east, fixes, slowDown } = await setUp();
    slowDown();
    await east.bash(CHECK);
    await east.edit("local", "MOOD=unshared\n");
    await east.edit("settings", FIXED);
    await east.bash(CHECK);
    expect(await fixes()).toMatchObject([{ files: ["settings"], diff: PATCH }]);
  });

  test("likewise where it is slow only at the pass", async () => {
    const { east, fixes, slowDown } = await setUp();
    await east.bash(CHECK);
    await east.edit("settings", FIXED);
    slowDown();
    await east.bash(CHECK);
    expect(await fixes()).toMatchObject([{ files: ["settings"], diff: PATCH }]);
  });

  test("an edit that no hook saw is not taken for flakiness", async () => {
    const { box, east, slowDown } = await setUp();
    slowDown();
    await east.bash(CHECK);
    await east.bash("true");
    writeFiles(east.cwd, { settings: FIXED });
    await east.bash(CHECK);
    expect((await box.workspace(east.cwd)).board.number("SELECT count(*) FROM retries")).toBe(0);
  });

  test("an edit through the shell gives no fix, and stats and doctor count that", async () => {
    const { box, repo, east, fixes, slowDown } = await setUp(shopWithKnowledge());
    slowDown();
    await east.bash(CHECK);
    await east.edit("notes.md");
    await east.bash("echo region=eu-north > settings");
    await east.bash(CHECK);
    expect(await fixes()).toEqual([]);
    expect((await box.json(repo, ["stats"])).skipped_lessons).toMatchObject([
      { reason: "too_large", count: 1 },
    ]);
    const { state, checks } = await box.json(repo, ["doctor"]);
    expect([state, checks.find(({ name }) => name === "learning").state]).toEqual(["degraded", "degraded"]);
  });
});

test("with a large index, an edit through the shell of a reserved file is still noticed", async () => {
  const { box, repo, agent } = shop();
  const east = await agent("east");
  await box.json(repo, ["reserve", "settings", "--as", "west"]);
  inflateIndex(box, east.cwd);
  expect(JSON.stringify(await east.bash("cp settings copy"))).not.toContain("reserved");
  expect(JSON.stringify(await east.bash("echo more >> settings"))).toContain("another agent has reserved");
});

test("a failure that two agents worked on in one worktree is counted as skipped, and is no fault", async () => {
  const { box, repo, agent } = shopWithKnowledge();
  const east = await agent("east");
  await east.bash(CHECK);
  await (await east.subagent()).edit("settings", FIXED);
  await east.bash(CHECK);
  await failAndFix(await agent("west"));
  expect((await box.cli(repo, ["stats"])).stdout).toContain(
    "1 time, since another agent changed the same worktree.",
  );
  expect((await box.json(repo, ["doctor"])).checks.find(({ name }) => name === "learning").state).toBe(
    "note",
  );
});
