import { expect, test } from "vitest";
import { FakeHost } from "../support/host.ts";
import { boardSandbox } from "../support/sandbox.ts";
import { times, writeFiles } from "../support/scratch.ts";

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
});

test("a session's end frees its task and files, and the next agent there hears what was left", async () => {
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
  expect([(await agent()).state, (await agent("claude-west/sub")).state]).toEqual(["active", "gone"]);
});

test("an edit of a reserved path is denied once, with the holder and its task", async () => {
  const { host, add, lead, agent } = await setUp();
  await lead(["claim", await add("Refunds"), "--files", "src/*.ts"]);
  expect(await host.edit("README.md")).toBeUndefined();
  expect(await host.edit("src/pay.ts")).toMatch(/reserved by lead.*\n> T-001 Refunds/);
  expect(await host.edit("src/pay.ts")).toBeUndefined();
  expect((await agent()).edited).toEqual(["src/pay.ts", "README.md"]);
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

test("a user's hooks wait for `on`, and beside a project's each event is heard once", async () => {
  const { box, repo } = boardSandbox();
  const host = new FakeHost(box, repo);
  expect(await host.fire("SessionStart", {}, ["--if-on"])).toBe("");
  await box.json(repo, ["on"]);
  expect(await host.fire("SessionStart", {}, ["--if-on"])).toContain("claude-shop");
  expect(await host.fire("SessionStart")).toBe("");
});
