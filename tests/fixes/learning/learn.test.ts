import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FakeHost } from "../../support/host.ts";
import { CHECK, FIXED, failAndFix, shop } from "../../support/learning.ts";
import { filesIn, writeFiles } from "../../support/scratch.ts";

const underRun = (box, cwd, line = CHECK) => box.cli(cwd, ["run", "--", ...line.split(" ")]);

test("a fix is what changed since the failure, through the shell too, with its secrets left out", async () => {
  const key = [
    "-----BEGIN PRIVATE KEY-----",
    ..."ABCDEFGH".split("").map((letter) => `MIIE${letter.repeat(60)}`),
    "-----END PRIVATE KEY-----",
  ].join("\n");
  const { box, repo, agent, fixes } = shop({ "deploy.txt": key, ".env.test": "MOOD=calm\n" });
  const east = await agent("east");
  const token = `ghp_${"a1B2c3".repeat(6)}`;
  await east.edit("notes.md", `earlier work, with ${token}\n`);
  await east.bash(CHECK);
  await east.bash("echo region=eu-north > settings; echo MOOD=undisclosed > local; cat settings");
  await east.edit(".env.test", "MOOD=undisclosed\n");
  await east.edit("deploy.txt", key.replace("MIIEDDD", "MIIEundisclosed"));
  expect(await east.bash(`${CHECK} 2>&1 | tail -20`)).toBe("");

  const [fix] = await fixes();
  expect(fix).toMatchObject({
    origin: "observed",
    files: [".env.test", "deploy.txt", "settings"],
    commands: [],
    successes: 0,
  });
  expect(fix.diff).toBe("--- a/settings\n+++ b/settings\n@@ -1,0 +1,1 @@\n+region=eu-north");
  // The line is kept only while it is in flight, and SQLite may not have overwritten it yet.
  const stored = [join(repo, ".git/waysign"), box.env.WAYSIGN_HOME]
    .flatMap(filesIn)
    .map((file) => readFileSync(file, "latin1"));
  expect(stored.join().replaceAll("echo MOOD=undisclosed", "")).not.toMatch(/ghp_a1|undisclosed|MIIE/);
});

test("trust follows what others do with a fix, and nobody raises it by repetition", async () => {
  const { agent, fixes } = shop();
  const [east, west, north] = [await agent("east"), await agent("west"), await agent("north")];
  await failAndFix(east);
  expect(await failAndFix(west)).toContain("> +region=eu-north");
  for (const host of [east, west]) {
    await host.edit("settings", "");
    await failAndFix(host);
  }
  await north.bash(CHECK);
  await north.bash(CHECK);
  expect(await fixes()).toMatchObject([{ successes: 1, failures: 0, trust: 0.6 }]);

  await west.json(["feedback", (await fixes())[0].id, "--outcome", "unknown"]);
  await failAndFix(north, "region=eu-west\n");
  expect((await fixes()).map(({ diff }) => diff.split("\n").at(-1))).toEqual([
    "+region=eu-north",
    "+region=eu-west",
  ]);
});

test("feedback replaces an observed vote", async () => {
  const { agent, fixes } = shop();
  const [east, west] = [await agent("east"), await agent("west")];
  await failAndFix(east);
  await failAndFix(west);
  const { fix } = await west.json(["feedback", (await fixes())[0].id, "--outcome", "failure"]);
  expect(fix).toMatchObject({ successes: 0, failures: 1 });
});

test("a fix that is applied and fails sinks, once per agent, until it is no longer offered", async () => {
  const { box, repo, agent, fixes } = shop();
  await failAndFix(await agent("east"));
  box.commit(repo, { "check.js": 'throw new Error("no region is set");\n' });
  for (const name of ["a", "b", "c"]) {
    const host = await agent(name);
    expect(await failAndFix(host)).toContain("eu-north");
    await host.bash(CHECK);
    await host.fire("SessionEnd");
  }
  expect(await fixes()).toMatchObject([{ successes: 0, failures: 3, state: "failing" }]);
  expect(await (await agent("d")).bash(CHECK)).toBe("");
});

test("an agent's own fix is quiet, until another agent hits the failure", async () => {
  const { agent, fixes } = shop();
  const east = await agent("east");
  await failAndFix(east);
  await east.edit("settings", "");
  expect([await east.bash(CHECK), (await fixes())[0].state]).toEqual(["", "quiet"]);
  await (await agent("west")).bash(CHECK);
  expect((await fixes())[0].state).toBe("offered");
});

test("agents on one failure are notified of each other, and then of the fix, with its commit and dead ends", async () => {
  const { box, agent } = shop();
  const [east, west] = [await agent("east"), await agent("west")];
  await east.bash(CHECK);
  expect(await west.bash(CHECK)).toMatch(/claude-east is working on it too, since \d+s ago/);
  await east.edit("settings", "region=us\n");
  await east.bash(CHECK);
  await east.edit("settings", FIXED);
  await east.bash(CHECK);
  box.commit(east.cwd);
  const commit = box.git(east.cwd, "rev-parse", "--short", "HEAD");
  box.commit(east.cwd, { settings: `${FIXED}later=1\n` });

  const notice = await west.bash("true");
  expect(notice).toContain(`is commit ${commit} on branch east`);
  expect(notice).toMatch(/\+region=eu-north\n.*Tried without success:\n.*\n> \+region=us/);
  expect(await west.bash("true")).toBe("");
});

test("after a fix that took several tries the agent is asked for the reason, which joins the change", async () => {
  const { agent, fixes } = shop();
  const east = await agent("east");
  await failAndFix(east, "region=us\n");
  await east.edit("settings", "region=asia\n");
  await east.bash(CHECK);
  await east.edit("settings", FIXED);
  const [, command] = /\n +(waysign fix .*)/.exec(await east.bash(CHECK));
  expect([await east.bash(command), await east.bash(CHECK)]).toEqual(["", ""]);
  expect(await fixes()).toMatchObject([
    { version: 2, text: "why it failed", diff: expect.stringContaining("eu-north") },
  ]);
});

test("a second agent's edit in the worktree voids the episode", async () => {
  const { box, agent, fixes } = shop();
  const east = await agent("east");
  await east.bash(CHECK);
  await east.bash("cat settings");
  await (await FakeHost.started(box, east.cwd)).edit("settings", FIXED);
  await east.bash(CHECK);
  expect(await fixes()).toEqual([]);
});

test.each([
  ["a checkout", (git) => git("checkout", "-b", "other")],
  ["a stash", (git) => [git("stash"), git("stash", "apply")]],
])("under `run`, %s that nobody reported voids the episode", async (_, move) => {
  const { box, repo, fixes } = shop();
  await underRun(box, repo);
  writeFiles(repo, { settings: FIXED });
  move((...args) => box.git(repo, ...args));
  await underRun(box, repo);
  expect(await fixes()).toEqual([]);
});

test("under `run`, a commit in between is part of the fix, and what the command writes is not", async () => {
  const { box, repo, fixes } = shop({ "test.sh": `${CHECK} && date > report.txt\n` });
  await underRun(box, repo, "sh test.sh");
  box.commit(repo, { settings: FIXED });
  await underRun(box, repo, "sh test.sh");
  expect(await fixes()).toMatchObject([{ files: ["settings"], diff: expect.stringContaining("+region") }]);
});

test("a plain retry marks the failure flaky, and the next agent is shown how often one was enough", async () => {
  const { box, agent, fixes } = shop({
    "fetch.sh": '[ -e "$1" ] || { echo "Error: read ECONNRESET"; exit 1; }\n',
  });
  const weather = box.folder("weather");
  const line = `sh fetch.sh ${weather}/fine`;
  const east = await agent("east");
  await east.bash(line);
  await east.bash(line);
  writeFiles(weather, { fine: "" });
  await east.bash(line);
  expect(await fixes()).toEqual([]);
  expect(await (await agent("west")).bash(`${line}r`)).toContain("a plain retry was enough 1 of 2 times");
});

test("an ignored file that appeared unseen is no proof of flakiness", async () => {
  const { box, repo } = shop({ "check.js": 'require("fs").readFileSync("out/client");\n' });
  await underRun(box, repo);
  writeFiles(repo, { "out/client": "" });
  await underRun(box, repo);
  expect((await underRun(box, box.worktree(repo, "west"))).stderr).not.toContain("flaky");
});

test("a narrower run closes the episode, and a pass by skipping is flagged and not offered", async () => {
  const suite = (call) => `const { test } = require("node:test");
test("loads", () => {});
${call}("has a region", () => require("./check.js"));\n`;
  const { agent, fixes } = shop({ "shop.test.js": suite("test") });
  const [east, west, north] = [await agent("east"), await agent("west"), await agent("north")];
  await east.bash("node --test");
  await east.edit("shop.test.js", suite("test.skip"));
  await east.bash("node --test");
  expect(await west.bash("node --test")).toBe("");
  await west.edit("settings", FIXED);
  await west.bash("node --test --test-name-pattern=loads");
  expect(await fixes()).toMatchObject([{ state: "flagged" }]);
  await west.bash("node --test --test-name-pattern=region");
  expect(await north.bash("node --test")).toMatch(/^(?!.*skip).*eu-north/s);
});

test("an observed fix that deletes is only named", async () => {
  const { agent } = shop({
    "check.js": 'if (require("fs").existsSync("stale")) throw new Error("stale cache");\n',
    stale: "",
  });
  const east = await agent("east");
  for (const line of [CHECK, "rm stale", CHECK]) await east.bash(line);
  expect(await (await agent("west")).bash(CHECK)).toMatch(/^(?!.*rm stale).*Not shown: it deletes/s);
});

test("under `run`, a new variable or a rewritten ignored file is no plain retry", async () => {
  const { box, repo } = shop({
    "check.js": 'if (!process.env.A && !require("./out/a.json")) throw new Error("no A");',
  });
  writeFiles(repo, { "out/a.json": "0" });
  await underRun(box, repo);
  await box.cli(repo, ["run", "--", "node", "check.js"], { env: { A: "1" } });
  await underRun(box, repo);
  writeFiles(repo, { "out/a.json": "1" });
  await underRun(box, repo);
  writeFiles(repo, { "out/a.json": "0" });
  expect(
    (await box.json(repo, ["recall"], { input: (await underRun(box, repo)).stderr, exit: 4 })).retries,
  ).toBeUndefined();
});

test("a command that left ignored output is kept, though the failure came back once more", async () => {
  const { agent, fixes } = shop({ "gen.sh": "mkdir -p out; touch out/client\n" });
  const east = await agent("east");
  for (const line of [CHECK, "sh gen.sh"]) await east.bash(line);
  await failAndFix(east);
  expect(await fixes()).toMatchObject([{ files: ["settings"], commands: ["sh gen.sh"], dead_ends: [] }]);
});

test("a file that was ignored at the failure, or is at the pass, gives no text, and is warned of", async () => {
  const { agent, fixes } = shop();
  const east = await agent("east");
  await east.edit("local", "undisclosed\n");
  await east.bash(CHECK);
  await east.edit("mine", "undisclosed\n");
  await east.bash(CHECK);
  await east.edit(".gitignore", "mine\nout\n");
  await east.edit("out", "undisclosed\n");
  await east.edit("settings", FIXED);
  await east.bash(CHECK);
  const [fix] = await fixes();
  expect(fix).toMatchObject({
    files: [".gitignore", "settings"],
    warnings: [expect.stringContaining("ignored file")],
  });
  expect(JSON.stringify(fix)).not.toContain("undisclosed");
});

test("a command ran where it began, though the host reports its end from the folder that it entered", async () => {
  const { agent, fixes } = shop({ "web/settings": "" });
  const east = await agent("east");
  const call = { tool_input: { command: "cd web && node ../check.js" }, tool_use_id: "toolu_1" };
  await east.fire("PreToolUse.shell", call);
  await east.fire("PostToolUseFailure.shell-failure", { ...call, cwd: join(east.cwd, "web") });
  await east.edit("web/settings", FIXED);
  await east.bash(call.tool_input.command);
  expect(await fixes()).toMatchObject([{ files: ["web/settings"] }]);
});
