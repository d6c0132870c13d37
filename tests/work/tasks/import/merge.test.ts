import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { claimTask } from "../../../../coord/tasks/claims.ts";
import { editTask } from "../../../../coord/tasks/edit.ts";
import { finishTask, releaseTask, updateTask } from "../../../../coord/tasks/status-changes.ts";
import { allTasks, descriptionOf } from "../../../../coord/tasks/task.ts";
import { addNamedTask } from "../../../../src/work/tasks/add.ts";
import { mergePlan } from "../../../../src/work/tasks/import/merging/merge.ts";
import { testBoard } from "../../../support/board.ts";
import { bead, jsonLines, read } from "./support.ts";

function planBoard() {
  const { board, join, world } = testBoard();
  const [lead, worker] = [join("lead"), join("worker")];
  const by = { agent: worker, reason: "because" };
  return {
    board,
    load: (text, file = "plan.md") =>
      mergePlan(read(text, { redact: world.redact }), {
        board,
        agent: lead,
        file: file ?? undefined,
        progress() {},
      }),
    add: (title, fields = {}) => addNamedTask(board, lead, { title, ...fields }),
    edit: (number, fields) => editTask(board, lead, number, fields),
    claim: (number) => claimTask(board, worker, number, {}),
    release: (number) => releaseTask(board, number, by),
    update: (number, to) => updateTask(board, number, { ...by, to }),
    finish(number) {
      claimTask(board, worker, number, {});
      finishTask(board, number, by);
    },
    /** Each task as in "Route todo 1 2", with the numbers of its prerequisites. */
    state: () =>
      allTasks(board).map(({ title, status, prerequisites }) =>
        [title, status, ...prerequisites.map(({ number }) => number)].join(" "),
      ),
  };
}

const checklist = (...items) => items.map((item) => `- [ ] ${item}\n`).join("");
const day = (number) => ({ updated_at: `2026-01-0${number}T00:00:00Z` });

describe("which plan it is", () => {
  const first = checklist("T001 Refund model", "T002 Write tests", "T003 Write docs");
  const second = first.replace("Refund", "Coupon");

  test.each([
    ["two files", [first, "a.md"], [second, "b.md"], 6],
    ["two titles", [`# A\n${first}`, null], [`# B\n${first}`, null], 6],
    [
      "a file that was written anew",
      [`# A\n${first}`],
      [`# B\n${checklist("T001 Mail", "T002 Write tests")}`],
      5,
    ],
    ["two texts with one id", [checklist("T001 Refunds"), null], [checklist("T001 Coupons"), null], 2],
    ["a file that was retitled", [`# A\n${first}`], [`# B\n${second}`], 3],
    ["a file and its text", [first], [second, null], 3],
    ["a file that was moved and grew", [first, "a.md"], [first + checklist("T004 Ship"), "b.md"], 4],
    ["a file and a text with one of its titles", [first], ["Write tests", null], 4],
    ["two texts without ids", ["Model\nRoute", null], ["Route\nPage", null], 3],
  ])("%s", (_, one, other, count) => {
    const { load, state } = planBoard();
    load(...one);
    load(...other);
    expect(state()).toHaveLength(count);
  });

  test("a file that has lost a task is still known when it is moved", () => {
    const { load, state } = planBoard();
    load("Model\nRoute\nPage", "a.md");
    load("Model\nRoute", "a.md");
    load("Model\nRoute", "b.md");
    expect(state()).toHaveLength(3);
  });

  test("two repositories' issues stay apart, and an export without addresses keeps the known ones", () => {
    const { board, load } = planBoard();
    const url = (name) => `https://github.com/shop/${name}/issues/1`;
    load(JSON.stringify([{ number: 1, title: "A", url: url("api") }]));
    load(JSON.stringify([{ number: 1, title: "B", url: url("web"), body: "Why" }]));
    load(JSON.stringify([{ number: 1, title: "B", state: "CLOSED" }]));
    expect(allTasks(board).map((task) => [task.issue, task.status, descriptionOf(board, task)])).toEqual([
      [url("api"), "todo", ""],
      [url("web"), "done", "Why"],
    ]);
  });
});

describe("which task it is", () => {
  test("renumbered tasks are known by their titles, and reworded ones by their ids", () => {
    const { board, load, state } = planBoard();
    load(checklist("T001 Model", "T002 Route (depends on T001)"));
    load(checklist("T001 Schema", "T002 Model", "T003 Route (depends on T001)"));
    load(checklist("T001 Tables", "T002 Model", "T003 Route (depends on T001)"));
    expect(state()).toEqual(["Model todo", "Route todo 3", "Tables todo"]);
    expect(allTasks(board)[0].issue).toBe("T002 in plan.md");
  });

  test("without an id, a similar title in the same place is a rewording, and another is a new task", () => {
    const { load, state } = planBoard();
    load("Add refunds\nShip\nAdd mail");
    expect(load("Add partial refunds\nShip\nAdd coupons").missing).toHaveLength(1);
    expect(state()).toEqual(["Add partial refunds todo", "Ship todo", "Add mail todo", "Add coupons todo"]);
  });

  test("new work under a finished task's id is added", () => {
    const { load, finish, state } = planBoard();
    load(checklist("T001 Add the model", "T002 Add the route"));
    for (const number of [1, 2]) finish(number);
    load(checklist("T001 Add the refund model", "T002 Translate mails"));
    expect(state()).toEqual(["Add the refund model done", "Add the route done", "Translate mails todo"]);
  });

  test("a new issue is not taken for a finished task of the same title", () => {
    const { add, finish, load, state } = planBoard();
    add("Flaky test");
    finish(1);
    load(jsonLines(bead("s-1", { title: "Flaky test" })));
    expect(state()).toEqual(["Flaky test done", "Flaky test todo"]);
  });

  test("a task that no plan has is adopted by its title, and only filled in", () => {
    const { board, add, edit, load, state } = planBoard();
    add("T001 [P] Model", { description: "Mine", priority: "low" });
    add("Route", { after: [1] });
    edit(2, { notAfter: [1] });
    load(
      "- [x] T001 [P] Model\n  Theirs\n- [ ] T002 Route (depends on T001, T003)\n  Theirs\n- [ ] T003 Page",
    );
    expect(state()).toEqual(["Model done", "Route todo 3", "Page todo"]);
    expect(
      allTasks(board)
        .map((task) => `${descriptionOf(board, task)} ${task.priority}`)
        .slice(0, 2),
    ).toEqual(["Mine low", "Theirs normal"]);
  });
});

describe("what an import leaves alone", () => {
  test("edits on the board stay until the plan changes that field", () => {
    const { board, load, edit, update, add, state } = planBoard();
    const plan = "- [x] T001 Model\n- [ ] T002 Route (depends on T001)\n- [ ] T003 Page (depends on T002)";
    load(plan);
    add("Design");
    update(1, "todo");
    edit(2, { title: "Routes", priority: "high", notAfter: [1] });
    edit(3, { after: [4] });
    expect([...load(plan).existing.values()]).toEqual([[], [], []]);
    expect(state()).toEqual(["Model todo", "Routes todo", "Page todo 2 4", "Design todo"]);
    load(plan.replace("Route", "API").replace("on T002", "on T001"));
    expect(state()).toEqual(["Model todo", "API todo", "Page todo 1 4", "Design todo"]);
    expect(allTasks(board)[1].priority).toBe("high");
  });

  test("a holder keeps its task and hears of edits, and a tick waits for the release", () => {
    const { board, load, claim, release, state } = planBoard();
    load("- [ ] T001 Model");
    claim(1);
    expect(load("- [x] T001 Models").skipped).toEqual([
      { what: "Setting T-001 to done", why: "worker holds it" },
    ]);
    expect(allTasks(board)).toMatchObject([{ holder: "worker", status: "doing" }]);
    expect(board.all("SELECT text FROM messages")).toEqual([
      { text: "lead changed the title of T-001, which you hold." },
    ]);
    release(1);
    load("- [x] T001 Models");
    expect(state()).toEqual(["Models done"]);
  });

  test("only a newer export reopens a task, and only one that an import has closed", () => {
    const { load, finish, state } = planBoard();
    const both = (fields) =>
      jsonLines(bead("s-1", { title: "A", ...fields }), bead("s-2", { title: "B", ...fields }));
    load(both(day(1)));
    finish(2);
    load(both({ ...day(3), status: "closed" }));
    expect(load(both({ ...day(2), title: "Old" })).skipped).toHaveLength(2);
    expect(state()).toEqual(["A done", "B done"]);
    expect(load(both(day(4))).skipped).toEqual([
      { what: "Setting T-002 to todo", why: "it is done on the board" },
    ]);
    expect(state()).toEqual(["A todo", "B done"]);
  });

  test("a file from before a tick does not reopen the task", () => {
    const { load, state } = planBoard();
    load("- [x] Model");
    load("- [ ] Model");
    expect(state()).toEqual(["Model done"]);
  });

  test("a task that leaves a file is no prerequisite any more, until it comes back", () => {
    const { load, state } = planBoard();
    const plan = "## Phase 1\n- [ ] Model\n- [ ] Schema\n## Phase 2\n- [ ] Route\n";
    load(plan);
    load(plan.replace("- [ ] Schema\n", ""));
    expect(state()).toEqual(["Model todo", "Schema todo", "Route todo 1"]);
    load(plan);
    expect(state()).toEqual(["Model todo", "Schema todo", "Route todo 1 2"]);
  });

  test("a tracker's export of some tasks links them to those of earlier exports", () => {
    const { load, state } = planBoard();
    load(jsonLines(bead("s-1", { title: "Epic" }), bead("s-2", { title: "Model", parent: "s-1" })));
    const { missing, skipped } = load(
      jsonLines(bead("s-3", { title: "Route", parent: "s-1", after: ["s-2"] })),
      null,
    );
    expect(state()).toEqual(["Epic todo 2 3", "Model todo", "Route todo 2"]);
    expect([missing.length, skipped]).toEqual([2, []]);
  });

  test("a new prerequisite gives way to the board's, where the two would make a cycle", () => {
    const { load, edit, state } = planBoard();
    load(checklist("T001 Model", "T002 Route"));
    edit(1, { after: [2] });
    expect(load(checklist("T001 Model", "T002 Route (depends on T001)")).skipped).toMatchObject([
      { what: "T-002 after T-001" },
    ]);
    expect(state()).toEqual(["Model todo 2", "Route todo"]);
  });
});

test("a task that is in progress in its tracker has no holder, and can be claimed", () => {
  const { board, load, claim } = planBoard();
  load(jsonLines(bead("s-1", { status: "in_progress" })));
  expect(allTasks(board)).toMatchObject([{ status: "doing", holder: null }]);
  expect(claim(1).task).toMatchObject({ holder: "worker", fence: 1 });
});

test("what the board remembers of a plan is redacted", () => {
  const { board, load } = planBoard();
  load("# hunter2\n## Phase 1: hunter2\n- [ ] T001 Drop hunter2\n  Issue: https://example.com/hunter2");
  const rows = JSON.stringify(
    ["plans", "plan_tasks", "tasks"].map((table) => board.all(`SELECT * FROM ${table}`)),
  );
  expect(rows).toContain("Drop <secret>");
  expect(rows).not.toContain("hunter2");
});

test("whatever a plan becomes, claims and finished work stay, and a repeated import changes nothing", () => {
  const item = fc.record({
    box: fc.constantFrom(" ", " ", "x", "~", "-"),
    id: fc.option(fc.integer({ min: 1, max: 5 })),
    title: fc.constantFrom("Add the model", "Add the route", "Test", "Ship"),
    after: fc.option(fc.integer({ min: 1, max: 5 })),
    before: fc.constantFrom("", "", "  ", "## Phase 1\n"),
  });
  const lineOf = ({ box, id, title, after, before }) =>
    `${before}- [${box}] ${id ? `T00${id} ` : ""}${title}${after ? ` (depends on T00${after})` : ""}`;
  const round = fc.record({
    items: fc.array(item, { minLength: 1, maxLength: 6 }),
    act: fc.constantFrom("claim", "finish", "release"),
    number: fc.integer({ min: 1, max: 4 }),
  });
  fc.assert(
    fc.property(fc.array(round, { maxLength: 5 }), (rounds) => {
      const world = planBoard();
      const logLines = () => world.board.number("SELECT count(*) FROM task_log");
      for (const { items, act, number } of rounds) {
        const kept = allTasks(world.board).filter(({ holder, status }) => holder || status === "done");
        const text = items.map(lineOf).join("\n");
        world.load(text);
        const now = allTasks(world.board);
        for (const { number: at, holder, status } of kept)
          expect(now[at - 1]).toMatchObject({ holder, status });
        const before = logLines();
        world.load(text);
        expect(logLines()).toBe(before);
        world[act](number);
      }
    }),
    { numRuns: 60 },
  );
});

test("an outline that is renumbered keeps its tasks", () => {
  const { load, claim, state } = planBoard();
  load(checklist("1. Cart", "1.1 Table", "1.2 Index", "2. Docs"));
  claim(3);
  expect(load(checklist("1. Cart", "1.1 Review", "1.2 Table", "1.3 Index", "3. Docs")).missing).toEqual([]);
  expect(state()).toEqual([
    "1. Cart todo 2 3 5",
    "1.2 Table todo",
    "1.3 Index doing",
    "3. Docs todo",
    "1.1 Review todo",
  ]);
});

test("a title that was imported as its first line is not added again whole", () => {
  const { add, load } = planBoard();
  const start = "Let a customer ask for a refund of one line of an order, in";
  add(start);
  expect(load(`- [ ] ${start}\n  the cart.`).added).toEqual([]);
});
