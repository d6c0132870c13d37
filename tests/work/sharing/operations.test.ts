// The operations on tasks, mail and reservations, when several machines share one list.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { heartbeat, leave, register } from "../../../src/work/agents/operations.ts";
import { assign } from "../../../src/work/leading/assign.ts";
import { inbox, send } from "../../../src/work/mail/operations.ts";
import { post } from "../../../src/work/posts/operations.ts";
import { reserve } from "../../../src/work/reservations/operations.ts";
import { FRESH_COPY_MS } from "../../../src/work/sharing/limits.ts";
import { sync } from "../../../src/work/sharing/operations.ts";
import { status } from "../../../src/work/status/operations.ts";
import { taskImport } from "../../../src/work/tasks/import/operations.ts";
import { claim } from "../../../src/work/tasks/operations/claim.ts";
import { taskList, taskShow } from "../../../src/work/tasks/operations/read.ts";
import { done, release } from "../../../src/work/tasks/operations/status-changes.ts";
import { taskAdd, taskEdit } from "../../../src/work/tasks/operations/write.ts";
import { newToken, SHOP, startService } from "../../knowledge/team/support.ts";
import { hasServer, runSql } from "../../support/engines.ts";
import { freePort } from "../../support/network.ts";
import { times } from "../../support/scratch.ts";
import { refusalOf, SHARING, sharingTeam } from "./support.ts";

const titlesOn = async (machine, env = {}) =>
  (await machine.act("lead", taskList, {}, env)).tasks.map(({ id, title }) => `${id} ${title}`);

async function twoMachines(...titles) {
  const team = await sharingTeam();
  const [desk, cloud] = [team.machine("desk"), team.machine("cloud")];
  for (const title of titles) await desk.act("lead", taskAdd, { title });
  return { ...team, desk, cloud };
}

/** Lets the lease of a machine run out, on the server's clock. */
const silence = (url, machine) =>
  runSql(url, "UPDATE waysign.task_boards SET lease_ms = -1 WHERE machine = $1", [machine]);

describe.runIf(hasServer)("one list for several machines", () => {
  test("a task that one machine adds is claimed, finished and unblocks its successor on another", async () => {
    const { desk, cloud, box } = await twoMachines("Refunds");
    await desk.act("lead", taskAdd, { title: "Receipts", after: ["T-1"], description: "By mail." });
    expect((await cloud.act("ada", claim, { next: true })).task).toMatchObject({
      id: "T-001",
      holder: "ada",
      fence: 1,
    });
    await sleep(FRESH_COPY_MS);
    expect(await refusalOf(desk.act("ada", claim, { task: "T-1" }))).toMatchObject({
      exit: 6,
      holder: "ada@cloud",
    });
    expect(await refusalOf(desk.act("ada", claim, { next: true }))).toMatchObject({ exit: 3 });

    await cloud.act("ada", post, { text: "Half way" });
    const seen = await desk.act("lead", status);
    expect(seen.agents.find(({ machine }) => machine)).toMatchObject({
      ...{ name: "ada@cloud", machine: "cloud", state: "active", branch: "main", worktree: null },
      ...{ tasks: ["T-001"], last_post: { text: "Half way" } },
    });
    expect(seen.shared_tasks).toMatchObject({ pending: 0, error: null });

    box.commit(cloud.cwd, { "refunds.js": "" });
    await cloud.act("ada", done, { task: "T-1", summary: "They work" });
    await sleep(FRESH_COPY_MS);
    expect(await desk.act("ada", claim, { next: true })).toMatchObject({
      task: { id: "T-002", description: "By mail." },
      missing_prerequisites: [{ id: "T-001", fetched: false }],
    });
    const { log } = await desk.act("lead", taskShow, { task: "T-1" });
    expect(log.map(({ agent, reason, worktree }) => [agent, reason, worktree])).toEqual([
      ["lead", "added", desk.cwd],
      ["ada@cloud", "claimed", "shop"],
      ["ada@cloud", "They work", "shop"],
    ]);
  });

  test("tasks that are added at once get numbers of their own, and opposite prerequisites make no cycle", async () => {
    const { desk, cloud } = await twoMachines();
    const added = await Promise.all(
      times(10, (n) => (n % 2 ? desk : cloud).act(`a${n}`, taskAdd, { title: `Part ${n}` })),
    );
    expect(new Set(added.map(({ task }) => task.id)).size).toBe(10);
    expect(await titlesOn(cloud)).toEqual(added.map(({ task }) => `${task.id} ${task.title}`).sort());

    const edits = await Promise.all([
      refusalOf(desk.act("lead", taskEdit, { task: "T-1", after: ["T-2"] })),
      refusalOf(cloud.act("lead", taskEdit, { task: "T-2", after: ["T-1"] })),
    ]);
    expect(edits.map(({ code }) => code).sort()).toEqual(["cycle", "none"]);
  });

  test("a plan that one machine has imported is updated from another", async () => {
    const { desk, cloud } = await twoMachines();
    const plan = (second) => ({ name: "plan.md", plan: `- [ ] T001 Add refunds\n- [ ] T002 ${second}\n` });
    await desk.act("lead", taskImport, plan("Send receipts"));
    const again = await cloud.act("lead", taskImport, plan("Print receipts on paper"));
    expect([again.tasks, again.existing.map(({ changes }) => changes)]).toEqual([[], [[], ["title"]]]);
    expect(await titlesOn(desk)).toEqual(await titlesOn(cloud));
  });

  test("a silent machine loses its claim, hears of it at its next call, and cannot finish", async () => {
    const { desk, cloud, url } = await twoMachines("Refunds", "Coupons");
    for (const task of ["T-1", "T-2"]) await cloud.act("ada", claim, { task });
    await silence(url, "cloud");
    await sleep(FRESH_COPY_MS);
    const taken = await desk.act("bob", claim, { task: "T-1" });
    expect(taken).toMatchObject({ task: { holder: "bob", fence: 2 }, handover: { agent: "ada@cloud" } });
    await desk.act("bob", claim, { task: "T-2" });

    expect(await refusalOf(cloud.act("ada", done, { task: "T-1", summary: "Mine works" }))).toMatchObject({
      exit: 6,
      taken_by: "bob@desk",
    });
    const { warnings } = await cloud.act("ada", heartbeat);
    expect(warnings.join()).toContain("bob@desk took over T-002 while you were away. Stop your work on it.");
    expect((await cloud.act("ada", heartbeat)).warnings).toBeUndefined();
    const { task, log } = await desk.act("bob", taskShow, { task: "T-1" });
    expect([task.holder, log.at(-1)]).toMatchObject([
      "bob",
      { kind: "refused", reason: expect.stringContaining("Mine works") },
    ]);
  });

  test("an agent that leaves gives its tasks back to all, and one that is forced out is told so", async () => {
    const { desk, cloud } = await twoMachines("Refunds");
    await cloud.act("ada", claim, { next: true });
    await cloud.act("ada", leave);
    await sleep(FRESH_COPY_MS);
    await desk.act("bob", claim, { next: true });
    await cloud.act("lead", claim, { task: "T-1", force: true });
    expect((await desk.act("bob", inbox)).messages.map(({ text }) => text)).toEqual([
      "lead@cloud took over T-001 by force. Stop your work on it.",
    ]);
  });

  test("mail and assignments reach another machine once, and never as the words of its user", async () => {
    const { desk, cloud } = await twoMachines("Refunds");
    await cloud.act("ada", register);
    const sent = await desk.act("lead", send, { to: "ada", text: "Hello" });
    expect(sent.recipients).toMatchObject([{ name: "ada@cloud", not_woken: "remote" }]);
    await desk.jsonAtTerminal(["send", "ada@cloud", "From a terminal"], { as: undefined });
    await desk.act("lead", claim, { task: "T-1" });
    expect((await desk.act("lead", assign, { task: "T-1", name: "ada@cloud" })).task.holder).toBe(
      "ada@cloud",
    );
    await desk.act("lead", send, { to: "T-1", text: "To its holder" });
    await desk.act("lead", taskEdit, { task: "T-1", priority: "high" });

    await cloud.act("ada", sync);
    const { messages } = await cloud.act("ada", inbox);
    expect(
      messages.map(({ from, from_person, text }) => [from, from_person, text.slice(0, 22)]).sort(),
    ).toEqual([
      ["lead@desk", false, "Hello"],
      ["lead@desk", false, "I have assigned T-001 "],
      ["lead@desk", false, "To its holder"],
      ["shop@desk", false, "From a terminal"],
      ["waysign", false, "lead@desk changed the "],
    ]);
    await cloud.act("ada", send, { to: "lead@desk", text: "On it" });
    // The lead gave the task away itself, and so has no notice of a takeover.
    expect((await desk.act("lead", inbox)).messages).toMatchObject([{ from: "ada@cloud", text: "On it" }]);
    expect((await cloud.act("ada", inbox)).messages).toEqual([]);
    await cloud.act("ada", done, { task: "T-1", summary: "Done" });
  });

  test("another machine's reservation warns, refuses nothing, and ends with its claim", async () => {
    const { desk, cloud } = await twoMachines("Refunds");
    await cloud.act("ada", claim, { next: true, files: ["src/pay/**"] });
    const { reservations, warnings } = await desk.act("bob", reserve, { paths: ["src/pay/refund.ts"] });
    expect(reservations).toHaveLength(1);
    expect(warnings).toEqual([
      "src/pay/refund.ts overlaps src/pay/**, which ada@cloud has reserved on another board.",
    ]);
    await cloud.act("ada", release, { task: "T-1", reason: "Later" });
    expect((await desk.act("bob", status)).reservations.map(({ agent }) => agent)).toEqual(["bob"]);
  });
});

describe.runIf(hasServer)("turning it on and off", () => {
  const OFF = { WAYSIGN_SHARED_TASKS: "" };

  test("a board is told once of the team's list, and brings its own tasks along under new numbers", async () => {
    const { desk, cloud } = await twoMachines("Refunds");
    await cloud.act("ada", taskAdd, { title: "Coupons" }, OFF);
    await cloud.act("ada", taskAdd, { title: "Vouchers", after: ["T-1"] }, OFF);
    await cloud.act("ada", claim, { task: "T-1" }, OFF);
    expect((await cloud.act("ada", sync, {}, OFF)).warnings).toEqual([
      expect.stringContaining("has not joined in"),
    ]);
    expect((await cloud.act("ada", taskList, {}, OFF)).warnings).toBeUndefined();
    expect(await titlesOn(desk)).toEqual(["T-001 Refunds"]);

    const { warnings } = await cloud.act("ada", taskList);
    expect(warnings).toEqual([
      expect.stringContaining("T-001 is now T-003"),
      expect.stringContaining("you hold as T-001 is T-003"),
    ]);
    expect((await desk.act("lead", taskList)).tasks).toMatchObject([
      { title: "Refunds" },
      { id: "T-002", title: "Vouchers", waits_for: ["T-003"] },
      { id: "T-003", title: "Coupons", holder: "ada@cloud", filed_as: "T-001" },
    ]);
    await cloud.act("ada", done, { task: "T-3", summary: "Done" });
  });

  test("turned off, a board keeps a copy, takes others' work last, and sends nothing until it is on again", async () => {
    const { desk, cloud } = await twoMachines("Refunds", "Coupons");
    await desk.act("bob", claim, { task: "T-1" });
    await cloud.act("ada", sync);
    const { task, warnings } = await cloud.act("ada", claim, { next: true }, OFF);
    expect([task.id, warnings]).toEqual(["T-002", [expect.stringContaining("has stopped sharing")]]);
    await cloud.act("ada", taskAdd, { title: "Private for now" }, OFF);
    expect(await refusalOf(cloud.act("ada", send, { to: "bob@desk", text: "Hi" }, OFF))).toMatchObject({
      exit: 3,
    });
    expect(await titlesOn(desk)).toHaveLength(2);

    await cloud.act("ada", sync);
    const holdersOn = async (machine) =>
      (await machine.act("lead", taskList)).tasks.map(({ holder }) => holder);
    expect(await holdersOn(desk)).toEqual(["bob", "ada@cloud", null]);
    expect(await holdersOn(cloud)).toEqual(["bob@desk", "ada", null]);
  });

  test("a caller that lacks the user's variables cannot claim behind the team's back", async () => {
    const { desk } = await twoMachines("Refunds");
    const bare = { ...OFF, WAYSIGN_DATABASE_URL: "" };
    expect(await refusalOf(desk.act("ada", claim, { next: true }, bare))).toMatchObject({
      code: "bound_elsewhere",
      exit: 4,
    });
    expect((await desk.act("ada", status, {}, OFF)).shared_tasks).not.toBeNull();
  });

  test("a clone cannot turn it on, and a project without a team keeps its tasks", async () => {
    const { machine, database } = await sharingTeam();
    const alone = machine("alone", SHARING);
    await alone.act("ada", taskAdd, { title: "Refunds" });
    expect((await alone.act("ada", status)).shared_tasks).toBeNull();

    const cloned = machine("cloned", database);
    writeFileSync(join(cloned.cwd, ".waysign.yaml"), "tasks:\n  shared: true\n");
    expect(await refusalOf(cloned.act("ada", taskList))).toMatchObject({ code: "bad_config" });
  });

  test("team join says what sharing sends, and turns it on only when asked", async () => {
    const { desk, machine, url } = await twoMachines("Refunds");
    const laptop = machine("laptop", {});
    await laptop.act("ada", taskAdd, { title: "Coupons" });
    const joined = await laptop.cli(["team", "join", url, "--yes"]);
    expect(joined.stdout.replace(/\s+/g, " ")).toContain(
      "Join with --share-tasks to keep one list with the team. That sends this board's 1 task with",
    );
    expect(await titlesOn(desk)).toHaveLength(1);

    expect(await laptop.json(["team", "join", url, "--share-tasks"])).toMatchObject({
      joined: false,
      shares_tasks: true,
    });
    expect(await titlesOn(desk)).toHaveLength(1);
    expect(await laptop.json(["team", "join", url, "--share-tasks", "--yes"])).toMatchObject({
      shares_tasks: true,
    });
    expect(await titlesOn(desk)).toEqual(["T-001 Refunds", "T-002 Coupons"]);

    await laptop.act("ada", taskAdd, { title: "Shared by the saved setting" });
    await laptop.json(["config", "unset", "tasks.shared"]);
    await laptop.act("ada", taskAdd, { title: "Not shared" });
    expect(await titlesOn(desk)).toHaveLength(3);
  });
});

describe.runIf(hasServer)("through the service", () => {
  test("a container needs only a token, whose rights hold, and with the service away a holder works on", async () => {
    const { machine, database, url, box } = await sharingTeam();
    const operator = machine("operator", database);
    await operator.json(["config", "set", "redact.patterns", "ACME-\\d+|[0-9a-f]{20,}"]);
    const port = String(await freePort());
    const service = await startService(operator, "--port", port);
    const withToken = async (name, ...flags) =>
      machine(name, {
        ...SHARING,
        WAYSIGN_SERVICE_URL: service.url,
        WAYSIGN_SERVICE_TOKEN: await newToken(operator, name, ...flags),
      });
    const [container, viewer, stranger] = await Promise.all([
      withToken("container", "--project", SHOP),
      withToken("viewer", "--read-only"),
      withToken("stranger", "--project", "git.example/bank"),
    ]);

    await container.act("ada", taskAdd, {
      title: "Refunds for ACME-4711",
      description: "password=hunter2hunter2",
    });
    await container.act("ada", taskAdd, { title: "Coupons" });
    await container.act("ada", claim, { next: true });
    expect((await viewer.act("eve", taskList)).tasks).toMatchObject([
      { holder: "ada@container" },
      { holder: null },
    ]);
    expect(await refusalOf(viewer.act("eve", claim, { next: true }))).toMatchObject({ code: "forbidden" });
    expect((await viewer.act("eve", post, { text: "Looking on" })).warnings).toEqual([
      expect.stringContaining("only reads"),
    ]);
    expect(await refusalOf(stranger.act("eve", claim, { next: true }))).toMatchObject({ code: "forbidden" });
    expect((await stranger.act("eve", taskList)).tasks).toEqual([]);

    service.child.kill("SIGTERM");
    await service.ended;
    expect(await refusalOf(container.act("ada", claim, { next: true }))).toMatchObject({ exit: 4 });
    expect(await refusalOf(container.act("ada", taskAdd, { title: "More" }))).toMatchObject({ exit: 4 });
    expect((await container.act("ada", claim, { task: "T-1" })).task.holder).toBe("ada");
    const pastLease = () => container.act("ada", heartbeat, {}, { WAYSIGN_STALE_AFTER: "1ms" });
    expect((await pastLease()).warnings).toEqual([expect.stringContaining("may have taken T-001")]);
    expect((await pastLease()).warnings).toBeUndefined();
    await container.act("ada", post, { text: "Nearly there, says ACME-4711" });
    const finish = () => container.act("ada", done, { task: "T-1", summary: "For ACME-4711" });
    expect((await finish()).warnings).toEqual([expect.stringContaining("has yet to get 2 changes")]);
    expect((await finish()).task.status).toBe("done");
    expect((await container.act("ada", heartbeat)).warnings).toBeUndefined();
    expect((await container.cli(["status"])).stdout).toMatch(/team +tasks as of .*2 changes unsent/);

    await startService(operator, "--port", port);
    await container.act("ada", heartbeat);
    const { task, log } = await viewer.act("eve", taskShow, { task: "T-1" });
    expect([task.status, log.at(-1).commit]).toEqual(["done", box.git(container.cwd, "rev-parse", "HEAD")]);
    const tables = ["tasks", "task_log", "task_boards", "task_messages"];
    const stored = JSON.stringify(
      await Promise.all(tables.map((table) => runSql(url, `SELECT * FROM waysign.${table}`))),
    );
    expect(stored).toContain("Nearly there");
    for (const secret of ["4711", "hunter2", "Looking on", box.root]) expect(stored).not.toContain(secret);
  });
});
