import { expect, test } from "vitest";
import { FakeHost } from "../../support/host.ts";
import { boardSandbox, SOON } from "../../support/sandbox.ts";
import { times, writeFiles } from "../../support/scratch.ts";

const IMPATIENT = { WAYSIGN_STALE_AFTER: "1ms" };

test("every change appends a line with its time, statuses, agent, worktree and reason", async () => {
  const { box, repo, add } = boardSandbox();
  const tree = box.worktree(repo, "pay");
  const id = await add("Refunds", "--description", "Partial too", "--issue", "#12");
  const steps = [
    ["claim", id],
    ["task", "update", id, "blocked", "No key"],
    ["task", "edit", id, "--priority", "P0", "--issue", ""],
    ["claim", id],
    ["release", id, "Tired"],
    ["task", "cancel", id],
  ];
  for (const args of steps) await box.json(tree, args);

  const { task, log } = await box.json(repo, ["task", "show", id]);
  expect(task).toMatchObject({
    status: "done",
    cancelled: true,
    fence: 2,
    priority: "urgent",
    issue: null,
    description: "Partial too",
  });
  expect(log.map(({ from, to, reason }) => `${from} ${to} ${reason}`)).toEqual([
    "null todo added",
    "todo doing claimed",
    "doing blocked No key",
    "blocked blocked changed the priority, issue",
    "blocked doing claimed",
    "doing todo Tired",
    "todo done cancelled",
  ]);
  expect(log.at(-1)).toMatchObject({ agent: "pay", worktree: tree, at: expect.stringMatching(/^20.*Z$/) });
});

test("a cycle is refused with its path, and an unknown prerequisite adds nothing", async () => {
  const { box, repo, add } = boardSandbox();
  await add("C", "--after", await add("B", "--after", await add("A")));
  const { error } = await box.json(repo, ["task", "edit", "T-001", "--after", "T-003", "--title", "Z"], {
    exit: 2,
  });
  expect(error.cycle).toEqual(["T-001", "T-003", "T-002", "T-001"]);
  await box.json(repo, ["task", "edit", "T-001", "--after", "T-001"], { exit: 2 });
  await box.json(repo, ["task", "add", "D", "--after", "T-009"], { exit: 3 });
  await box.json(repo, ["task", "edit", "T-003", "--not-after", "T-002"]);
  await box.json(repo, ["task", "edit", "T-001", "--after", "T-003"]);
  expect(
    (await box.json(repo, ["task", "list"])).tasks.map(({ title, after }) => `${title} ${after}`),
  ).toEqual(["A T-003", "B T-001", "C "]);
});

test("the next task is the most urgent that is ready, and lists can be filtered", async () => {
  const { box, repo, add } = boardSandbox();
  const low = await add("Docs", "--priority", "low");
  const plain = await add("Schema", "--issue", "https://git.example/shop/issues/7");
  const waiting = await add("API", "--priority", "urgent", "--after", plain);
  const blocked = await add("Keys", "--priority", "urgent");
  await box.json(repo, ["task", "update", blocked, "blocked", "No key"]);
  const next = async (exit = 0) => (await box.json(repo, ["claim", "--next"], { as: "east", exit })).task?.id;
  const listed = async (...flags) =>
    (await box.json(repo, ["task", "list", ...flags], { as: "east" })).tasks.map(({ id }) => id);

  expect([await listed("--ready"), await listed("--mine")]).toEqual([[low, plain], []]);
  expect([await next(), await next(), await next(3)]).toEqual([plain, low, undefined]);
  expect((await box.json(repo, ["done", plain, "ok"], { as: "east" })).now_ready).toEqual([waiting]);
  expect(await next()).toBe(waiting);
  expect(await listed("--status", "done", "--status", "blocked")).toEqual([plain, blocked]);
  expect([
    await listed("--mine"),
    await listed("--holder", "EAST", "--priority", "low"),
    await listed("--search", "issues/7"),
  ]).toEqual([[low, waiting], [low], [plain]]);
});

test("twenty agents update tasks at once, and every change is there", async () => {
  const { box, repo, add } = boardSandbox();
  const id = await add("Refunds");
  await Promise.all(
    times(20, (n) =>
      box.json(repo, ["task", "update", id, n % 2 ? "todo" : "blocked", `why ${n}`], { as: `a${n}` }),
    ),
  );
  expect(new Set((await box.json(repo, ["task", "show", id])).log.map(({ reason }) => reason)).size).toBe(21);
});

test("a plan can be imported again after it has grown, and a bad one adds nothing", async () => {
  const { box, repo } = boardSandbox();
  const plan = "\ufeff# Plan\r\n- [ ] Refunds\r\n  - [x] Schema\r\n  - [ ] Tests\r\n- [ ] Tests\r\n";
  const load = (input, exit = 0) => box.json(repo, ["task", "import", "-"], { input, exit });
  expect(
    (await load(plan)).tasks.map(({ title, status, waits_for }) => `${title} ${status} ${waits_for}`),
  ).toEqual(["Refunds todo T-003", "Schema done ", "Tests todo ", "Tests todo "]);
  expect((await load(`Fine\n${"x".repeat(400)}`, 2)).error.line).toBe(2);
  const grown = await load(plan.replace("  - [ ] Tests", "  - [x] Tests\r\n  - [ ] Docs"));
  expect(grown.tasks).toMatchObject([{ id: "T-005", title: "Docs" }]);
  expect(grown.existing[0]).toMatchObject({ title: "Refunds", waits_for: ["T-005"] });
});

test("whoever takes over is shown where the work stopped, and the last holder is notified and refused", async () => {
  const { box, repo, add } = boardSandbox();
  const [pay, id] = [box.worktree(repo, "pay"), await add("Refunds")];
  await box.json(pay, ["claim", id, "--files", "src/pay"]);
  await box.json(pay, ["post", "schema is in"]);
  const taking = await box.cli(repo, ["claim", "--next"], { as: "east", env: IMPATIENT });
  expect(taking.stdout).toMatch(
    /pay had it before, on branch pay, in\s+\S+pay\n[\s\S]*claimed by pay[\s\S]*schema is in/,
  );
  expect((await box.json(repo, ["status"])).reservations).toEqual([]);

  expect((await box.json(pay, ["inbox"])).messages).toMatchObject([
    { from: "waysign", text: expect.stringContaining("east took over T-001") },
  ]);
  expect((await box.json(pay, ["done", id, "late"], { exit: 6 })).error.holder).toBe("east");
  await box.json(repo, ["done", id, "Works"], { as: "east" });
  for (const args of [
    ["done", id, "late"],
    ["release", id, "late"],
    ["task", "update", id, "blocked", "late"],
  ]) {
    expect((await box.json(pay, args, { exit: 6 })).error.taken_by).toBe("east");
  }
});

test("a holder that was taken over cannot cancel the task either", async () => {
  const { box, repo, add } = boardSandbox();
  const id = await add("Refunds");
  await box.json(repo, ["claim", id], { as: "east" });
  await box.json(repo, ["claim", id], { as: "west", env: IMPATIENT });
  await box.json(repo, ["release", id, "Later"], { as: "west" });
  expect((await box.json(repo, ["task", "cancel", id], { as: "east", exit: 6 })).error.taken_by).toBe("west");
});

test("a person can force a claim, and nobody cancels a live holder's task", async () => {
  const { box, repo, add } = boardSandbox();
  const id = await add("Refunds");
  await box.json(repo, ["claim", id], { as: "east" });
  await box.json(repo, ["task", "cancel", id], { as: "lead", exit: 6 });
  expect((await box.json(repo, ["claim", id, "--force"], { as: "lead" })).task).toMatchObject({
    holder: "lead",
    fence: 2,
  });
  expect((await box.json(repo, ["inbox"], { as: "east" })).messages[0].text).toContain("by force");
});

test("leaving gives everything back, with the reason for the next holder", async () => {
  const { box, repo, add } = boardSandbox();
  const id = await add("Refunds");
  await box.json(repo, ["claim", id], { as: "east" });
  await box.json(repo, ["reserve", "src"], { as: "east" });
  expect(await box.json(repo, ["leave", "Out of context"], { as: "east" })).toMatchObject({
    agent: { state: "gone" },
    released: [{ status: "todo" }],
  });
  const { handover } = await box.json(repo, ["claim", id, "--files", "src"], { as: "west" });
  expect([handover.agent, handover.log.at(-1).reason]).toEqual(["east", "Out of context"]);
});

test.each([
  ["a merge", ["merge", "--no-edit", "renamed"]],
  ["a squash", ["merge", "--squash", "renamed"]],
])("done is not merged: a claim names what HEAD lacks until %s brings it", async (_, merge) => {
  const { box, repo, add } = boardSandbox();
  const tree = box.worktree(repo, "schema");
  const schema = await add("Schema");
  const [api, docs] = [await add("API", "--after", schema, "--priority", "high"), await add("Docs")];
  await box.json(tree, ["claim", schema]);
  writeFiles(tree, { "schema.sql": "create table refunds\n" });
  expect(await box.json(tree, ["done", schema, "Tables"])).toMatchObject({
    branch: "schema",
    commit: box.git(tree, "rev-parse", "HEAD"),
    uncommitted: true,
  });

  expect((await box.json(repo, ["claim", "--next"])).task.id).toBe(docs);
  const missing = async () => (await box.json(repo, ["claim", api])).missing_prerequisites;
  expect(await missing()).toMatchObject([{ id: schema, commit: null, worktree: tree }]);
  box.commit(repo, { "other.txt": "main moves on" });
  box.commit(tree);
  box.git(tree, "rebase", "main");
  box.git(tree, "branch", "--move", "renamed");
  expect(await missing()).toMatchObject([{ branch: "schema", commit: box.git(tree, "rev-parse", "HEAD") }]);
  box.git(repo, ...merge);
  box.commit(repo);
  box.commit(repo, { "schema.sql": "changed again\n" });
  expect(await missing()).toEqual([]);
});

test("the next task is one whose prerequisites HEAD has, before a more urgent or half-done one that lacks them", async () => {
  const { box, repo, add } = boardSandbox();
  const tree = box.worktree(repo, "schema");
  const [here, there] = [await add("Here"), await add("There")];
  for (const [cwd, id] of [
    [repo, here],
    [tree, there],
  ]) {
    await box.json(cwd, ["claim", id]);
    box.commit(cwd, { [`${id}.txt`]: id });
    await box.json(cwd, ["done", id, "Done"]);
  }
  const [begun, urgent, merged] = [
    await add("Begun", "--after", there, "--priority", "high"),
    await add("Urgent", "--after", there, "--priority", "urgent"),
    await add("Merged", "--after", here),
  ];
  await box.json(tree, ["claim", begun]);

  const next = async () => (await box.json(repo, ["claim", "--next"], { env: IMPATIENT })).task.id;
  expect(await next()).toBe(merged);
  await box.json(repo, ["done", merged, "Done"]);
  expect(await next()).toBe(urgent);
});

test("a long command and a wait for its person keep the claim, and the host's death frees it at once", async () => {
  const { box, repo, add } = boardSandbox();
  const [host, id] = [new FakeHost(box, repo), await add("Build")];
  await host.fire("SessionStart");
  await host.json(["claim", id]);
  for (const silence of ["PreToolUse.shell", "Stop"]) {
    await host.fire(silence);
    await box.json(repo, ["claim", id], { as: "rival", env: IMPATIENT, exit: 6 });
  }
  await host.kill();
  await box.json(repo, ["claim", id], { as: "rival" });
});

test("a session's end frees the claim at once, and /clear does not", async () => {
  const { box, repo, add } = boardSandbox();
  const [host, id] = [new FakeHost(box, repo), await add("Build")];
  await host.fire("SessionStart");
  await host.json(["claim", id]);
  await host.fire("SessionEnd.clear");
  await box.json(repo, ["claim", id], { as: "rival", exit: 6 });
  await host.fire("SessionEnd");
  await box.json(repo, ["claim", id], { as: "rival" });
});

test("an agent sends heartbeats for as long as its command runs", async () => {
  const { box, repo } = boardSandbox();
  const { child, ended } = box.start(repo, ["run", "--", "cat"], {
    as: "east",
    env: { WAYSIGN_STALE_AFTER: "300ms" },
    input: null,
  });
  const beats = new Set();
  await expect
    .poll(async () => beats.add((await box.json(repo, ["status"])).agents[0]?.last_seen).size, SOON)
    .toBeGreaterThan(3);
  child.stdin.end();
  await ended;
});

test("a removed worktree ends its agents for good, and a moved one keeps its own", async () => {
  const { box, repo, add } = boardSandbox();
  const [removed, moved] = [box.worktree(repo, "removed"), box.worktree(repo, "moved")];
  await box.json(removed, ["claim", await add("One")]);
  await box.json(moved, ["claim", await add("Two")]);
  box.git(repo, "worktree", "remove", removed);
  box.git(repo, "worktree", "add", "-b", "another", removed);
  box.git(repo, "worktree", "move", moved, `${moved}-away`);

  await box.json(`${moved}-away`, ["done", "T-002", "Still mine"]);
  expect((await box.json(removed, ["done", "T-001", "Not mine"], { exit: 6 })).error.next).toContain(
    "waysign claim T-001",
  );
  expect((await box.json(removed, ["claim", "--next"])).task).toMatchObject({
    id: "T-001",
    holder: "removed-2",
  });
});

test("a person releases only a stale claim, and the next holder still gets the handover", async () => {
  const { box, repo, add } = boardSandbox();
  const task = await add("Add refunds");
  await box.json(repo, ["claim", task, "--files", "src/pay"], { as: "east" });
  await box.json(repo, ["post", "The schema is in"], { as: "east" });
  const release = ["release", task, "It went silent", "--stale"];
  expect((await box.json(repo, release, { as: "lead", exit: 6 })).error.holder).toBe("east");
  expect((await box.json(repo, release, { as: "lead", env: IMPATIENT })).task).toMatchObject({
    status: "todo",
    holder: null,
  });
  expect((await box.json(repo, ["status"])).reservations).toEqual([]);

  await box.json(repo, ["done", task, "Late"], { as: "east", exit: 6 });
  const { handover } = await box.json(repo, ["claim", task], { as: "west" });
  expect(handover).toMatchObject({ agent: "east", posts: [{ text: "The schema is in" }] });
});
