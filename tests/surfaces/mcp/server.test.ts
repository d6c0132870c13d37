import { expect, test, vi } from "vitest";
import { FakeHost } from "../../support/host.ts";
import { connect } from "../../support/mcp.ts";
import { boardSandbox, jsonLines, missingModule, Sandbox, SOON } from "../../support/sandbox.ts";
import { times, writeFiles } from "../../support/scratch.ts";

const request = (id, name) => ({ jsonrpc: "2.0", id, method: "tools/call", params: { name, arguments: {} } });

test("the default tools fit in 6,000 bytes, and no set has a person's act", async () => {
  const { box, repo } = boardSandbox();
  const tools = await (await connect(box, repo)).tools();
  expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThanOrEqual(6000);
  const readers = tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name);
  expect(readers).toEqual(["status", "task_list", "recall", "search", "show"]);

  const more = await (await connect(box, repo, { flags: ["--tools", "tasks,memory"] })).tools();
  expect(more.map(({ name }) => name)).toEqual(expect.arrayContaining(["claim", "task_edit", "stats"]));
  const all = await (await connect(box, repo, { flags: ["--tools", "all"] })).tools();
  const words = all.flatMap(({ name, inputSchema }) => [name, ...Object.keys(inputSchema.properties)]);
  expect(words.join()).not.toMatch(/approve|reject|promote|demote|forget|restore|token|force/);
  // A personal pitfall is a file of the user's own, and reaches no other person.
  const global = all.filter(({ inputSchema }) => inputSchema.properties.global).map(({ name }) => name);
  expect(global).toEqual(["pitfall_draft", "pitfall_validate"]);
  await box.json(repo, ["mcp", "--tools", "everything"], { exit: 2 });
});

test("an agent does its day's work on the board that the command shows", async () => {
  const { box, repo } = boardSandbox();
  const { call } = await connect(box, repo, { env: { WAYSIGN_AGENT: "west" } });
  await call("task_add", { title: "Refunds", priority: "high", after: null });
  expect(await call("claim", { task: "T-001", files: ["src"] })).toContain("west holds T-001");
  await call("post", { text: "halfway" });
  await call("reserve", { paths: ["docs"] });
  expect(await call("status")).toMatch(/west.*T-001 Refunds.*halfway/);
  await box.json(repo, ["send", "west", "rebase first"], { as: "east" });
  expect([await call("inbox"), await call("inbox")]).toEqual([
    expect.stringContaining("> rebase first"),
    "No messages.",
  ]);
  await call("send", { to: "east", text: "will do" });
  await call("done", { task: "T-001", summary: "They work" });
  expect(await call("task_list")).not.toContain("Refunds");
  expect((await box.json(repo, ["task", "show", "T-001"])).log.at(-1)).toMatchObject({
    agent: "west",
    to: "done",
  });
});

test("a fix is recorded, recalled, found, shown and voted on", async () => {
  const box = new Sandbox();
  const repo = box.repo();
  const { call } = await connect(box, repo);
  const text = missingModule("dayjs");
  const [fingerprint] = /[0-9a-f]{12}/.exec(await call("recall", { text }));
  const [fix] = /F-\w+/.exec(await call("fix", { fingerprint, text: "Run npm ci" }));
  const answers = [
    await call("recall", { text }),
    await call("search", { query: "dayjs" }),
    await call("show", { fingerprint }),
  ];
  for (const answer of answers) expect(answer).toContain("> Run npm ci");
  expect(await call("feedback", { fix, outcome: "success" })).toContain("0.60");
});

test("a refusal or a fault is an answer with the next step, and the server goes on", async () => {
  const { box, repo, add } = boardSandbox();
  await box.json(repo, ["claim", await add("Refunds")], { as: "east" });
  const { call } = await connect(box, repo);
  const refused = (name, args) => call(name, args, { isError: true });
  expect(await refused("claim", { task: 7 })).toContain("a task id such as T-001");
  expect(await refused("claim", { task: "T-001" })).toContain("east");
  expect(await refused("claim", { task: "T-001", force: true })).toContain("only task, next, files");
  await expect(call("approve")).rejects.toThrow(/no such tool/);
  writeFiles(repo, { ".waysign.yaml": "bord: 1" });
  expect(await refused("status")).toContain(".waysign.yaml:1");
  writeFiles(repo, { ".waysign.yaml": "" });
  expect(await call("status")).toContain("Refunds");
});

test("an answer does not grow with the board", async () => {
  const { box, repo } = boardSandbox();
  await box.json(repo, ["task", "import", "-"], {
    input: times(1000, (index) => `Task ${index}`).join("\n"),
  });
  const answer = await (await connect(box, repo)).call("task_list");
  expect([answer.length <= 8000, answer]).toEqual([
    true,
    expect.stringMatching(/Task \d+\nThe answer is cut/),
  ]);
});

test("it has tools only where waysign is on, and finds the project among the client's roots", async () => {
  const { box, repo, add } = boardSandbox();
  await add("Refunds");
  const { call, tools } = await connect(box, box.folder("home"), { flags: ["--if-on"], root: repo });
  expect(await tools()).toEqual([]);
  expect(await call("status", {}, { isError: true })).toContain("is off");
  await box.json(repo, ["on"]);
  expect(await call("status")).toContain("Refunds");
});

test("a call is its subagent's, by Claude Code's call id, and works in that one's worktree", async () => {
  const { box, repo, add } = boardSandbox();
  const [parent, far] = [await FakeHost.started(box, repo), box.worktree(repo, "far")];
  const { call } = await connect(box, repo, { env: { CLAUDE_CODE_SESSION_ID: parent.session } });
  for (const [host, id] of [
    [await parent.subagent(far), "toolu_1"],
    [parent, "toolu_2"],
  ])
    await host.fire("PreToolUse.mcp", { tool_name: "mcp__waysign__claim", tool_use_id: id });
  await call("claim", { task: await add("Refunds") }, { meta: { "claudecode/toolUseId": "toolu_1" } });
  const { agents } = await box.json(repo, ["status"]);
  expect(agents.filter(({ tasks }) => tasks.length > 0)).toMatchObject([
    { name: "claude-shop/sub", worktree: far },
  ]);
});

test("without a call id, two calls of one tool at once are told apart by their arguments", async () => {
  const { box, repo, add } = boardSandbox();
  const parent = await FakeHost.started(box, repo);
  const { call } = await connect(box, repo, { env: { CLAUDE_CODE_SESSION_ID: parent.session } });
  const [first, second] = [await add("Refunds"), await add("Coupons")];
  for (const [host, task] of [
    [parent, first],
    [await parent.subagent(), second],
  ])
    await host.fire("PreToolUse.mcp", { tool_name: "mcp__waysign__claim", tool_input: { task } });
  for (const task of [first, second]) await call("claim", { task });
  const { tasks } = await box.json(repo, ["task", "list"]);
  expect(tasks.map(({ holder }) => holder)).toEqual(["claude-shop", "claude-shop/sub"]);
});

test("a call is its thread's under Codex", async () => {
  const { box, repo, add } = boardSandbox();
  const { call } = await connect(box, repo);
  await call("claim", { task: await add("Refunds") }, { meta: { threadId: "t1" } });
  const mine = (thread) => box.json(repo, ["task", "list", "--mine"], { env: { CODEX_THREAD_ID: thread } });
  expect([(await mine("t1")).tasks.length, (await mine("t2")).tasks.length]).toEqual([1, 0]);
});

test("mail stays unread when its call is cancelled, and the server ends with its client", async () => {
  const { box, repo } = boardSandbox();
  await box.json(repo, ["register"], { as: "west" });
  await box.json(repo, ["send", "west", "rebase first"], { as: "east" });
  const { child, output, ended } = box.start(repo, ["mcp"], { as: "west", input: null });
  const cancel = { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 1 } };
  child.stdin.write(`not json\n${jsonLines([request(1, "inbox"), cancel, request(2, "status")])}`);
  await vi.waitUntil(() => output.stdout.includes('"id":2'), SOON);
  expect(output.stdout).not.toContain("rebase first");
  child.stdin.end(jsonLines([request(3, "inbox")]));
  expect(await ended).toMatchObject({ code: 0, stdout: expect.stringContaining("rebase first") });
  expect((await box.json(repo, ["inbox"], { as: "west" })).messages).toEqual([]);
});

test("the set pitfalls takes a lesson from draft to done, and cannot make it a rule", async () => {
  const { box, repo } = boardSandbox();
  const { call, tools } = await connect(box, repo, { flags: ["--tools", "pitfalls"] });
  const [id] = /P-\w+/.exec(await call("pitfall_draft", { text: "Seeding hangs: truncate the coupons" }));
  expect(await call("consolidate")).toContain(`pitfall edit ${id}`);
  const rest = { environment: "CI", root_cause: "A lock", prevention: "Seed an empty database" };
  expect(await call("pitfall_edit", { id, ...rest })).toContain("is active");
  expect(await call("search", { query: "coupons" })).toContain("> truncate the coupons");
  expect((await tools()).map(({ name }) => name).filter((name) => name.startsWith("rules"))).toEqual([
    "rules_list",
  ]);
});
