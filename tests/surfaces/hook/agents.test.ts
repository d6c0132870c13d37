import { join } from "node:path";
import { expect, test } from "vitest";
import { HOOK_PATH } from "../../../src/core/package.ts";
import { captured } from "../../support/fixtures.ts";
import { FakeHost } from "../../support/host.ts";
import { boardSandbox } from "../../support/sandbox.ts";
import { times, writeFiles } from "../../support/scratch.ts";

async function setUp() {
  const { box, repo, add } = boardSandbox({ "src/pay.ts": "a\n" });
  const host = await FakeHost.started(box, box.worktree(repo, "west"));
  const lead = (args, options = {}) => box.json(repo, args, { as: "lead", ...options });
  const agent = async (name = "claude-west") =>
    (await lead(["status"])).agents.find((one) => one.name === name);
  return { box, repo, add, host, lead, agent, send: (text) => lead(["send", "claude-west", text]) };
}

test("mail comes once, quoted, to the parent and not to its subagent", async () => {
  const { host, send } = await setUp();
  const subagent = await host.subagent();
  await send("rebase\non main");
  expect(await subagent.bash("waysign inbox")).toBe("");
  expect(subagent.output).not.toContain("rebase");
  expect(await host.bash("true")).toContain("From lead:\n> rebase\n> on main");
  expect(await host.bash("true")).toBe("");
});

test("a full inbox comes in notices of bounded size, and none of it is lost", async () => {
  const { host, send } = await setUp();
  const texts = times(6, (index) => `${index} ${"word ".repeat(120)}end`);
  for (const text of [...texts, "long ".repeat(700)]) await send(text);
  const notices = [];
  for (let notice = await host.bash("true"); notice; notice = await host.bash("true")) notices.push(notice);
  expect(Math.max(...notices.map(({ length }) => length))).toBeLessThanOrEqual(1500);
  for (const text of texts) expect(notices.join().split(text)).toHaveLength(2);
  expect((await host.json(["inbox"])).messages).toMatchObject([{ text: expect.stringMatching(/^long /) }]);
});

test("mail keeps an agent going once, and then it waits and keeps what it holds", async () => {
  const { host, add, lead, agent, send } = await setUp();
  const id = await add("Refunds");
  await host.json(["claim", id]);
  await send("one more thing");
  expect(await host.reply("Stop")).toEqual({
    decision: "block",
    reason: expect.stringContaining("one more thing"),
  });
  await send("and another");
  expect(await host.reply("Stop")).toBeUndefined();
  expect(await agent()).toMatchObject({ state: "waiting", unread: 1 });
  await lead(["claim", id], { exit: 6, env: { WAYSIGN_STALE_AFTER: "1ms" } });
  expect(await host.fire("UserPromptSubmit")).toContain("and another");

  // Its person interrupts the turn that mail has earned it.
  for (const text of ["a third", "a fourth"]) {
    await send(text);
    expect((await host.reply("Stop")).reason).toContain(text);
    await host.fire("UserPromptSubmit");
  }
});

test("a session's end frees its task and files, and the next agent there is shown what was left", async () => {
  const { box, host, add, lead } = await setUp();
  const id = await add("Refunds");
  await host.json(["claim", id, "--files", "src"]);
  await host.fire("SessionEnd.clear");
  await lead(["reserve", "src"], { exit: 6 });
  await host.fire("SessionEnd");
  expect(await new FakeHost(box, host.cwd).fire("SessionStart")).toMatch(/unfinished.*\n> T-001 Refunds/);
  await lead(["reserve", "src"]);
  expect((await lead(["claim", id])).task.holder).toBe("lead");
});

test("subagents are agents of their own, to their shells too, until they stop", async () => {
  const { box, repo, host, add, agent } = await setUp();
  const id = await add("Refunds");
  const [near, far] = [await host.subagent(), await host.subagent(box.worktree(repo, "far"))];
  await near.bash(`waysign claim ${id}`);
  for (const rival of [far, host]) {
    await rival.bash(`waysign claim ${id} --json`);
    expect(JSON.parse(rival.output).error.holder).toBe("claude-west/sub");
  }
  await host.fire("SubagentStop.compaction");
  await near.fire("SubagentStop");
  expect([await agent(), await agent("claude-west/sub")]).toMatchObject([
    { state: "active", tasks: [id] },
    undefined,
  ]);
});

test("an edit of a reserved path is denied once, with the holder and its task", async () => {
  const { host, add, lead, agent } = await setUp();
  await lead(["claim", await add("Refunds"), "--files", "src/*.ts"]);
  expect(await host.edit("README.md")).toBeUndefined();
  expect(await host.edit("src/pay.ts")).toMatch(/reserved by lead.*\n> T-001 Refunds/);
  expect(await host.edit("src/pay.ts")).toBeUndefined();
  expect((await agent()).edited).toEqual(["src/pay.ts", "README.md"]);
  await lead(["unreserve"]);
  await lead(["reserve", "src"]);
  expect(await host.edit("src/pay.ts")).toContain("reserved by lead");
});

test.each([
  ["block", [true, true]],
  ["off", [false, false]],
])("with reservations.on_edit at %s, two tries are denied: %j", async (mode, denied) => {
  const { host, lead } = await setUp();
  writeFiles(host.cwd, { ".waysign.yaml": `reservations:\n  on_edit: ${mode}\n` });
  await lead(["reserve", "src"]);
  expect([await host.edit("src/pay.ts"), await host.edit("src/pay.ts")].map(Boolean)).toEqual(denied);
});

test("status shows the command in flight", async () => {
  const { box, repo, host, agent } = await setUp();
  await host.fire("PreToolUse.shell");
  expect((await box.cli(repo, ["status"])).stdout).toContain("$ sh check.sh");
  await host.fire("PostToolUse.shell-success", { tool_use_id: "toolu_0001" });
  expect((await agent()).command).toBeNull();
});

test("a user's hooks wait for `on`, and beside a project's each event is handled once", async () => {
  const { box, repo } = boardSandbox();
  const host = new FakeHost(box, repo);
  expect(await host.fire("SessionStart", {}, ["--if-on"])).toBe("");
  await box.json(repo, ["on"]);
  expect(await host.fire("SessionStart", {}, ["--if-on"])).toContain("claude-shop");
  expect(await host.fire("SessionStart")).toBe("");
});

test("a command in the background stays its starter's", async () => {
  const { host, add } = await setUp();
  const subagent = await host.subagent();
  const id = await add("Refunds");
  const call = { tool_input: { command: `sleep 9; waysign claim ${id}` }, tool_use_id: "toolu_1" };
  await subagent.fire("PreToolUse.shell", call);
  await subagent.fire("PostToolUse.shell-success", { ...call, tool_response: { backgroundTaskId: "b1" } });
  await host.fire("PreToolUse.shell");
  expect((await host.json(["claim", id])).task.holder).toBe("claude-west/sub");
});

test("a command that starts with a secret variable is still known as its starter's", async () => {
  const { host, add } = await setUp();
  const subagent = await host.subagent();
  const id = await add("Refunds");
  const command = `API_TOKEN=hunter shipit now; waysign claim ${id}`;
  await subagent.fire("PreToolUse.shell", { tool_input: { command }, tool_use_id: "toolu_1" });
  await host.fire("PreToolUse.shell");
  expect((await host.json(["claim", id])).task.holder).toBe("claude-west/sub");
});

test("while Gemini CLI's subagents work, nothing marks their parent's mail as read", async () => {
  const { box, repo, lead, agent } = await setUp();
  const fire = async (fixture, fields = {}) => {
    const payload = { ...captured("gemini", fixture), session_id: "g", cwd: repo, ...fields };
    return (await box.hook(repo, payload, { host: "gemini" })).stdout;
  };
  const invoke = (fixture, prompt) => fire(fixture, { tool_name: "invoke_agent", tool_input: { prompt } });
  await fire("SessionStart");
  for (const prompt of ["one", "two"]) await invoke("BeforeTool.shell", prompt);
  await lead(["send", "gemini-shop", "rebase"]);
  expect([await invoke("AfterTool.edit", "one"), await fire("AfterTool.shell-success")]).toEqual(["", ""]);
  await box.json(repo, ["inbox"], { as: "gemini-shop" });
  expect((await agent("gemini-shop")).unread).toBe(1);
  expect(await invoke("AfterTool.edit", "two")).toContain("rebase");
});

test("an agent that steps into a nested repository stays on its board", async () => {
  const { box, host, lead, send } = await setUp();
  const nested = join(host.cwd, "vendor/lib");
  box.git(host.cwd, "init", nested);
  await lead(["reserve", "src"]);
  await send("rebase");
  host.cwd = nested;
  expect(await host.edit("../../src/pay.ts")).toContain("reserved by lead");
  expect(await host.bash("true")).toContain("rebase");
});

test("clearing takes no other session of the process, and the cleared one can be resumed", async () => {
  const { box, repo, host } = await setUp();
  const other = { session_id: "other", cwd: box.worktree(repo, "east") };
  await host.fire("SessionStart", other);
  await host.fire("SessionEnd.clear");
  expect(await host.fire("SessionStart.clear", { session_id: "new" })).toContain("agent claude-west,");
  await host.kill();
  const resumed = new FakeHost(box, host.cwd, host.session);
  expect(await resumed.fire("SessionStart", { source: "resume" })).toContain("agent claude-west,");
});

test("a subagent and a child host do not become the agent whose WAYSIGN_AGENT they inherit", async () => {
  const { box, repo, add } = boardSandbox();
  const id = await add("Refunds");
  box.env.WAYSIGN_AGENT = "alice";
  const host = await FakeHost.started(box, repo);
  await host.bash(`waysign claim ${id}`);
  const subagent = await host.subagent();
  await subagent.bash("waysign register");
  expect(subagent.output).toBe("You are alice/sub.\n");

  writeFiles(repo, {
    "child-host.cjs": `for (const hook_event_name of ["SessionStart", "SessionEnd"]) {
      const input = JSON.stringify({ hook_event_name, session_id: "c", cwd: process.cwd() });
      require("child_process").spawnSync(process.execPath, [process.argv[2], "codex"], { input, stdio: ["pipe", 1] });
    }`,
  });
  await host.bash(`node child-host.cjs "${HOOK_PATH}"`);
  expect(host.output).toContain("you are agent codex-shop");
  await box.json(repo, ["claim", id], { as: "rival", exit: 6 });
});
