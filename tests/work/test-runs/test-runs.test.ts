import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { INDEX_BYTES_MAX } from "../../../src/work/test-runs/limits.ts";
import { FakeHost } from "../../support/host.ts";
import { boardSandbox } from "../../support/sandbox.ts";
import { times, writeFiles } from "../../support/scratch.ts";

const TESTS = `require("node:test")("sums", () => require("node:assert").ok(!require("node:fs").existsSync("broken")));`;

function setUp() {
  const { box, repo, add } = boardSandbox({ "test.js": TESTS, "cart.js": "1\n", ".gitignore": "built\n" });
  const east = box.worktree(repo, "east");
  const lastCheck = async (tree = east) =>
    (await box.json(repo, ["worktrees"])).worktrees.find(({ path }) => path === tree).last_check;
  const runTests = () => box.cli(east, ["run", "--", "node", "test.js"]);
  return { box, repo, add, east, lastCheck, runTests };
}

test("a run stays current through whatever leaves the same content", async () => {
  const { box, add, east, lastCheck, runTests } = setUp();
  writeFiles(east, { "cart.js": "2\n", "new/file.js": "new\n", "docs/progress/tasks/.keep": "" });
  await runTests();
  const id = await add("Refunds");
  for (const line of [
    "touch built && git stash -qu && git stash pop -q",
    "git commit -qam part",
    "git add -A && git commit -q --amend -m all",
    `git checkout -qb other && waysign claim ${id} && waysign done ${id} Works`,
  ]) {
    expect((await box.shell(east, line)).code).toBe(0);
    expect(await lastCheck(), line).toMatchObject({ command: "node test.js", passed: true, current: true });
  }
});

test.each([
  ["an edit of the same size", "echo 3 > cart.js"],
  ["an edit that is committed", "echo 3 > cart.js && git commit -qam edit"],
  ["a new file", "touch more.js"],
  ["the removal of an untracked file", "rm new.js"],
  ["a stash", "git stash -q"],
  ["a change of mode", "chmod +x cart.js"],
  ["a merge", "git merge -q main"],
  ["a checkout", "git checkout -q --detach main"],
])("%s outdates a run", async (_, line) => {
  const { box, repo, east, lastCheck, runTests } = setUp();
  box.commit(repo, { "later.js": "later\n" });
  writeFiles(east, { "cart.js": "2\n", "new.js": "new\n" });
  await runTests();
  expect((await box.shell(east, line)).code).toBe(0);
  expect(await lastCheck()).toMatchObject({ passed: true, current: false });
});

test("hooks see runs behind a pipe, in another worktree, and among other steps", async () => {
  const { box, repo, east, lastCheck } = setUp();
  const host = await FakeHost.started(box, repo);
  await host.bash(`cd ${east} && touch broken && API_TOKEN=s3cr3t-Value-91x node test.js 2>&1 | tail -9`);
  expect(await lastCheck(repo)).toBeNull();
  expect(await lastCheck()).toMatchObject({
    command: "API_TOKEN=<secret> node test.js",
    passed: false,
    current: true,
  });
  rmSync(join(east, "broken"));

  for (const [line, passed, current] of [
    ["echo 2 > cart.js && node test.js && git commit -qam two", true, true],
    ["node test.js && node -e 0", true, true],
    ["node test.js && echo 3 > cart.js", true, false],
    ["git stash -q && node test.js; git stash pop -q", true, false],
    [`node test.js && node -e 'fs.writeFileSync("cart.js", "4")'`, true, false],
    ["node test.js | tail -1", null, true],
    ["waysign run -- node test.js | tail -1", true, true],
  ]) {
    await host.bash(`cd ${east} && ${line}`);
    expect(await lastCheck(), line).toMatchObject({ passed, current });
  }
});

test("an edit while the tests run outdates them from the start", async () => {
  const { box, east, lastCheck } = setUp();
  const host = await FakeHost.started(box, east);
  const call = { tool_input: { command: "npm test" }, tool_use_id: "slow" };
  await host.reply("PreToolUse.shell", call);
  writeFiles(east, { "cart.js": "by a person\n" });
  await host.fire("PostToolUse.shell-success", call);
  expect(await lastCheck()).toMatchObject({ command: "npm test", passed: true, current: false });
});

test("in a huge worktree no status is taken, so a run is known to be outdated but never to be current", async () => {
  const { box, east, lastCheck, runTests } = setUp();
  const blob = box.git(east, "rev-parse", "HEAD:cart.js");
  const paths = times(INDEX_BYTES_MAX / 1000, (n) => `${"deep/".repeat(200)}${n}`);
  const input = paths.map((path) => `100644 ${blob}\t${path}\n`).join("");
  await box.shell(east, "git update-index --index-info && git commit -qm huge", { input });
  await box.shell(east, "git update-index --skip-worktree --stdin", { input: `${paths.join("\n")}\n` });
  await runTests();
  expect(await lastCheck()).toMatchObject({ passed: true, current: null });
  box.commit(east, { "cart.js": "2\n" });
  expect(await lastCheck()).toMatchObject({ current: false });
});

test("a failure stands until the same tests, or more, are seen to pass", async () => {
  const { box, add, east, lastCheck } = setUp();
  const host = await FakeHost.started(box, east);
  writeFiles(east, { broken: "", "one.test.js": "" });
  for (const line of ["node test.js", "node --test one.test.js", "node test.js | tail -1"]) {
    await host.bash(line);
    expect(await lastCheck(), line).toMatchObject({ command: "node test.js", passed: false });
  }
  const id = await add("Refunds");
  const { stdout } = await box.shell(east, `waysign claim ${id} && waysign done ${id} Works`);
  expect(stdout).toMatch(/Some tests here failed .*:\n {2}> node test\.js/);
  await host.bash("rm broken && node test.js");
  expect(await lastCheck()).toMatchObject({ passed: true });
});
