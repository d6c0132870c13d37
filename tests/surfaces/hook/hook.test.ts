import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { basename, dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openSqlite } from "../../../coord/sqlite/library.ts";
import { HOOK_PATH } from "../../../src/core/package.ts";
import { dropBytecode } from "../../support/bytecode.ts";
import { FakeHost } from "../../support/host.ts";
import { boardSandbox, Sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/scratch.ts";

function setUp() {
  const { box, repo } = boardSandbox();
  return { box, repo, agents: async () => (await box.json(repo, ["status"])).agents };
}

test("a session start registers an agent and tells it its name", async () => {
  const { box, repo, agents } = setUp();
  const tree = box.worktree(repo, "pay");
  const greeting = await new FakeHost(box, tree).fire("SessionStart");
  expect(await agents()).toMatchObject([
    { name: "claude-pay", host: "claude", state: "active", worktree: tree, branch: "pay" },
  ]);
  expect(greeting).toContain("claude-pay");
});

test("two sessions in one worktree are two agents, and each one's shell is that agent", async () => {
  const { box, repo } = setUp();
  const hosts = [new FakeHost(box, repo), new FakeHost(box, repo)];
  for (const host of hosts) await host.fire("SessionStart");
  const names = (options) =>
    Promise.all(hosts.map(async (host) => (await host.json(["register"], options)).agent.name));
  expect(await names()).toEqual(["claude-shop", "claude-shop-2"]);
  expect(await names({ CLAUDE_CODE_SESSION_ID: "" })).toEqual(["claude-shop", "claude-shop-2"]);
  // The variable may name the other session, as when one host was started from the other's shell.
  expect(await names({ CLAUDE_CODE_SESSION_ID: hosts[0].session })).toEqual(["claude-shop", "claude-shop-2"]);
  expect(await names({ WAYSIGN_AGENT: "stated" })).toEqual(["stated", "stated"]);
});

test("compacting, clearing and resuming keep the agent, which is reminded of what it holds", async () => {
  const { box, repo, agents } = setUp();
  const host = new FakeHost(box, repo);
  await host.fire("SessionStart");
  for (let count = 1; count <= 5; count++) {
    await host.json(["task", "add", `${count} ${"long ".repeat(55)}`]);
    await host.json(["claim", `T-00${count}`]);
  }
  const greetings = [await host.fire("SessionStart.compact")];
  host.session = "after-clear";
  greetings.push(await host.fire("SessionStart.clear"));
  await host.kill();
  greetings.push(await new FakeHost(box, repo, host.session).fire("SessionStart", { source: "resume" }));

  expect(await agents()).toMatchObject([{ name: "claude-shop", state: "waiting" }]);
  for (const greeting of greetings)
    expect([greeting.length <= 1000, greeting.includes("> T-001")]).toEqual([true, true]);
});

test("a call with no notice prints nothing", async () => {
  const { box, repo } = setUp();
  const host = new FakeHost(box, repo);
  await host.fire("SessionStart");
  for (const name of ["UserPromptSubmit", "PreToolUse.shell", "PostToolUse.shell-success", "Stop"]) {
    expect(await host.fire(name)).toBe("");
  }
});

test("nonsense, no repository and WAYSIGN_DISABLE end quietly and write nothing", async () => {
  const { box, repo } = setUp();
  dropBytecode(box.env.WAYSIGN_HOME);
  const start = { hook_event_name: "SessionStart", session_id: "s" };
  const outside = box.folder("notes");
  const results = await Promise.all([
    ...["", "{", "[]", "null", '{"hook_event_name":"Novelty"}'].map((payload) => box.hook(repo, payload)),
    box.hook(repo, { ...start, session_id: 7 }),
    box.hook(repo, start, { env: { WAYSIGN_DISABLE: "1" } }),
    box.hook(outside, start),
  ]);
  for (const result of results) expect(result).toMatchObject({ code: 0, stdout: "", stderr: "" });
  expect([readdirSync(outside), readdirSync(box.env.WAYSIGN_HOME)]).toEqual([[], []]);
  expect(readdirSync(join(repo, ".git"))).not.toContain("waysign");
});

test("a broken board is reported at session start, logged, and never blocks the agent", async () => {
  const { box, repo } = setUp();
  writeFiles(repo, { ".git/waysign/board.db": "junk ".repeat(500) });
  const host = new FakeHost(box, repo);
  expect(await host.fire("SessionStart")).toContain("damaged");
  expect(await host.fire("PreToolUse.shell")).toBe("");
  expect(readFileSync(join(box.env.WAYSIGN_HOME, "waysign.log"), "utf8")).toContain("damaged");
});

test("a session start wakes the daemon", async () => {
  const box = new Sandbox();
  const repo = box.repo();
  await new FakeHost(box, repo).fire("SessionStart");
  expect((await box.json(repo, ["daemon", "status"])).running).toBe(true);
});

test("a quiet call loads no package but the SQLite addon, and little code of its own", async () => {
  const { box, repo } = setUp();
  dropBytecode(box.env.WAYSIGN_HOME);
  const report = `process.on("exit", () => console.error(JSON.stringify(Object.keys(require.cache))))`;
  writeFiles(repo, { "loaded.cjs": report });
  const call = {
    hook_event_name: "PreToolUse",
    session_id: "s",
    tool_name: "Bash",
    tool_input: { command: "ls" },
  };
  const { stderr } = await box.hook(repo, call, { env: { NODE_OPTIONS: "--require ./loaded.cjs" } });
  const required = JSON.parse(stderr).map((path) => basename(path));
  expect(required.filter((name) => !name.endsWith(".node"))).toEqual(["loaded.cjs", "waysign-hook.cjs"]);
  const chunks = bytecodeOf(box).map((file) => join(dirname(HOOK_PATH), basename(file, ".v8")));
  expect(chunks.reduce((bytes, path) => bytes + statSync(path).size, 0)).toBeLessThan(240_000);
});

test("hooks skip the board's WAL checkpoint until the log has grown long", async () => {
  const { box, repo, agents } = setUp();
  const sizes = [];
  for (let session = 0; session < 25; session++) {
    await box.hook(repo, { hook_event_name: "SessionStart", session_id: `s${session}` });
    sizes.push(statSync(join(repo, ".git/waysign/board.db-wal"), { throwIfNoEntry: false })?.size ?? 0);
  }
  expect(Math.max(...sizes)).toBeLessThanOrEqual(512 * 1024);
  expect(sizes.slice(sizes.findIndex(Boolean))).toContain(0);
  expect(await agents()).toHaveLength(25);
});

test("it keeps bytecode only where it works, and repairs what a power cut has left of it", async () => {
  const { box, repo } = setUp();
  dropBytecode(box.env.WAYSIGN_HOME);
  const start = (session_id, cwd = repo) => box.hook(cwd, { hook_event_name: "SessionStart", session_id });
  await start("outside", box.folder("plain"));
  expect(bytecodeOf(box)).toEqual([]);

  await start("first");
  const inodes = () => bytecodeOf(box).map((file) => statSync(file).ino);
  const made = inodes();
  await start("second");
  expect(inodes()).toEqual(made);

  const [largest] = bytecodeOf(box).toSorted((a, b) => statSync(b).size - statSync(a).size);
  truncateSync(largest, 1000);
  expect((await start("third")).stdout).toContain("waysign");
  expect(statSync(largest).size).toBeGreaterThan(1000);

  writeFileSync(largest, readFileSync(largest).fill(0, 512, 1024));
  expect((await start("fourth")).stdout).toContain("waysign");
  expect(readFileSync(largest).includes(Buffer.alloc(512))).toBe(false);
});

function bytecodeOf({ env }) {
  const folder = join(env.WAYSIGN_HOME, "bytecode");
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  return names.filter((name) => name.endsWith(".v8")).map((name) => join(folder, name));
}

test("a locked board does not stop the agent, and doctor tells what happened", async () => {
  const { box, repo } = setUp();
  const host = await FakeHost.started(box, repo);
  const rival = openSqlite(join(repo, ".git/waysign/board.db"), {}).exec("BEGIN IMMEDIATE");
  expect(await host.bash("node -e 'null.x'")).toBe("");
  rival.close();
  const { state, checks } = await box.json(repo, ["doctor"]);
  expect([state, checks.find(({ name }) => name === "hook faults").message]).toEqual([
    "degraded",
    expect.stringContaining("locked"),
  ]);
});

test("a database that never answers keeps no hook from its fix", async () => {
  const silent = createServer(() => {}).listen(0, "127.0.0.1");
  await once(silent, "listening");
  onTestFinished(() => void silent.close());
  const box = new Sandbox();
  const url = `postgres://waysign@127.0.0.1:${silent.address().port}/knowledge`;
  Object.assign(box.env, box.machine({ WAYSIGN_DATABASE_URL: url }));
  const repo = box.repo({ "app.js": "require('dayjs')" });
  const host = await FakeHost.started(box, repo);
  expect(await host.bash("node app.js")).toBe("");
  const { stdout } = await box.shell(repo, "node app.js 2>&1 | waysign explain --json");
  await box.json(repo, ["fix", JSON.parse(stdout).events[0].fingerprint, "Install it"], { as: "east" });
  expect(await host.bash("node app.js")).toContain("Install it");
});

test("a host that leaves standard input open is answered all the same", async () => {
  const { box, repo } = setUp();
  const { child, ended } = box.spawn(repo, [process.execPath, HOOK_PATH, "claude"], { input: null });
  child.stdin.write(JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", cwd: repo }));
  expect(await ended).toMatchObject({ code: 0, stdout: expect.stringContaining("claude-shop") });
});

test("Cursor always gets JSON, also from Claude Code's entries", async () => {
  const { box, repo } = setUp();
  const call = { hook_event_name: "preToolUse", conversation_id: "c", cursor_version: "2" };
  const replies = await Promise.all([
    box.hook(repo, call, { host: "cursor" }),
    box.hook(repo, call, { host: "claude" }),
    box.hook(repo, "{", { host: "cursor" }),
    box.hook(box.folder("notes"), call, { host: "cursor" }),
  ]);
  expect(replies.map(({ stdout }) => JSON.parse(stdout))).toEqual([{}, {}, {}, {}]);
});
