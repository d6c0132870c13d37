// The shapes that planning tools and their users give to Markdown plans.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { orderOf, read, titlesOf } from "./support.ts";

const fieldOf = (source, field) => read(source).tasks.map((task) => task[field]);

describe("checkboxes", () => {
  test.each([
    ["- [-] Model", "doing"],
    ["- [!] Model", "blocked"],
    ["- [-] ~~Model~~", "cancelled"],
    ["Legend: `[x]` done, `[-]` skipped\n- [-] Model", "cancelled"],
    ["- `[~]` On hold\n- [~] Model", "deferred"],
    ["- [-] Skipped rows are counted", "doing"],
  ])("%j is %s", (source, status) => expect(fieldOf(source, "status")).toEqual([status]));

  test("a list under a heading for finished work is done", () => {
    expect(fieldOf("# Plan\n## Next\n- API\n## Done\n- Schema", "status")).toEqual(["todo", "done"]);
  });

  test("numbers nest items that are not indented, and a star makes one optional", () => {
    const source = "- [ ] 1. Cart\n- [ ] 1.1 Model\n- [ ]* 1.2 Test\n- [ ] 2 columns\n- [ ] 2.1 Page";
    expect(orderOf(source)).toEqual({
      "1. Cart": "1.1 Model 1.2 Test",
      "1.1 Model": "",
      "1.2 Test": "",
      "2 columns": "",
      "2.1 Page": "",
    });
    expect(fieldOf(source, "priority")).toEqual(["normal", "normal", "low", "normal", "normal"]);
  });

  test("ids of one digit count like longer ones", () => {
    const source = "- [ ] T9 Model\n  - [ ] T9.1 `Cart`\n## More\n- [ ] T10 Route (depends on T9)";
    expect(titlesOf(source)).toEqual(["Model", "`Cart`", "Route"]);
    expect(orderOf(source)).toEqual({ T9: "T9.1", "T9.1": "", T10: "T9" });
  });

  const long = "Let a customer ask for a refund of one line of an order, in";
  test.each([
    ["the cart.\n  then more", `${long} the cart.`, "then more"],
    ["`cart.js`", `${long} \`cart.js\``, ""],
    ["Partial ones too.", long, "Partial ones too."],
    ["files: cart.js", long, "files: cart.js"],
  ])("a long title that is followed by %j", (rest, title, description) => {
    expect(read(`- [ ] ${long}\n  ${rest}`).tasks).toMatchObject([{ title, description }]);
  });
});

test.each([
  ["High Priority", "high"],
  ["🔥 Critical", "urgent"],
  ["Ideas (low priority)", "low"],
  ["Priority: High", "high"],
  ["P1（soon）", "high"],
  ["High-level design", "normal"],
  ["Critical path", "normal"],
])("tasks under %j are %s, unless they say otherwise", (heading, priority) => {
  const source = `# Plan\n## ${heading}\n### Cart\n- [ ] a\n- [ ] b\n  Priority: P2\n## Other\n- [ ] c`;
  expect(fieldOf(source, "priority")).toEqual([priority, "normal", "normal"]);
});

describe("checks of the work", () => {
  test("phases that have no other checkboxes are the tasks", () => {
    const checks = (box, text) => `### Success Criteria:\n#### Manual Verification:\n- [${box}] ${text}\n`;
    const source = `# Plan\n## Phase 1: A\n${checks("x", "It builds")}## Phase 2: B\n## Phase 3: C\n${checks(" ", "It pays")}`;
    expect(fieldOf(source, "status")).toEqual(["done", "todo", "todo"]);
    expect(orderOf(source)).toEqual({
      "Phase 1: A": "",
      "Phase 2: B": "Phase 1: A",
      "Phase 3: C": "Phase 2: B",
    });
  });

  test("so are other headings, but not if the plan has checkboxes for work too", () => {
    const source =
      "## Model\n**Acceptance criteria:**\n- [ ] Saves\n## Route\nAcceptance criteria\n- [ ] Pays\n";
    expect(titlesOf(source)).toEqual(["Model", "Route"]);
    expect(titlesOf(`${source}## Docs\n- [ ] Manual`)).toEqual(["Saves", "Pays", "Manual"]);
  });
});

describe("tables", () => {
  const TABLE = `# Refunds
Some words about the plan.

| ID | Task | Status | Priority | Depends on | Notes |
| --- | --- | :-: | --- | --- | --- |
| \`R-1\` | [Model](model.md) | ✅ | High | — | a \\| b |
| R-2 | Route (#7) | In progress | | R-1 (the table) | |
| R-3 | Page | ⬜ | P3 | once R-2 is live, UI-1 | |
| R-4 | Docs | Mulling | | R-1–R-3 | |

| Risk | Status |
| --- | --- |
| Fraud | open |
`;

  test("each row is a task, and other tables and text are none", () => {
    expect(read(TABLE)).toMatchObject({
      tasks: [
        {
          id: "R-1",
          title: "Model",
          status: "done",
          priority: "high",
          description: "[Model](model.md)\nNotes: a | b",
        },
        { status: "doing", priority: "normal", issue: "#7", after: ["R-1"] },
        { status: "todo", priority: "low", after: ["R-2", "UI-1"] },
        { status: "todo", after: ["R-1", "R-2", "R-3"] },
      ],
      skipped: [{ what: 'The status "Mulling" of 1 task' }],
    });
  });

  test("the column of tasks may hold their numbers", () => {
    const source = "Task | Description | Deps\n-|-|-\n1 | A | none\n2 | B | Task 1\n3 | C | 1-2";
    expect(titlesOf(source)).toEqual(["A", "B", "C"]);
    expect(orderOf(source)).toEqual({ 1: "", 2: "1", 3: "1 2" });
  });

  test("a number means a row of the same table, and an id may have a hyphen of its own", () => {
    const table = (one, two) => `| # | Task | Deps |\n|-|-|-|\n| ${one} | A | |\n| ${two} | B | #${one} |\n`;
    expect(orderOf(`## Cart\n${table(1, 2)}## Tax\n${table(1, 2)}`)).toMatchObject({ "2 (Tax)": "1 (Tax)" });
    expect(orderOf(`${table("E1-A", "E1-B")}| E2 | C | all of E1-A–E1-B |`).E2).toBe("E1-A E1-B");
  });

  test("checkboxes outweigh a table unless they are checks, and what is left out is named", () => {
    expect(read(`${TABLE}## Next\n- [ ] Ship`)).toMatchObject({
      tasks: [{ title: "Ship" }],
      skipped: [{ what: "4 table rows, on lines 6, 7, 8 and later" }],
    });
    expect(titlesOf(`${TABLE}## Acceptance criteria\n- [ ] It pays`)).toHaveLength(4);
  });

  test("any cells give one task for each row", () => {
    const cell = fc.string({ unit: fc.constantFrom(..."1-2–,()[]x`*\\T ", "done"), maxLength: 8 });
    fc.assert(
      fc.property(fc.array(fc.tuple(cell, cell, cell), { minLength: 1 }), (rows) => {
        const lines = rows.map(([id, status, after], n) => `| ${id} | Work ${n} | ${status} | ${after} |`);
        const source = ["| ID | Task | Status | Deps |", "|-|-|-|-|", ...lines].join("\n");
        expect(titlesOf(source)).toEqual(rows.map((_, n) => `Work ${n}`));
        expect(() => orderOf(source)).not.toThrow();
      }),
    );
  });
});

test.each([
  ["Can start after Foundational (Phase 1) - No dependencies on other stories", "T001", "T003 T004"],
  ["After Foundational. May integrate with US2", "T001", "T003 T004"],
  ["Depends on US1", "T002", "T003 T004"],
  ["Starts after User Story 1/2", "T002 T003", "T004"],
  ["Needs Foundational and the other stories", "T003", "T004"],
  ["Comes last", "T003", "T004"],
])("a user story of which the plan says %j", (words, own, polish) => {
  const source = `# Tasks
## Phase 1: Foundational
- [ ] T001 Base
${[1, 2, 3].map((n) => `## Phase ${n + 1}: User Story ${n} - Pay\n- [ ] T00${n + 1} Work`).join("\n")}
## Phase 5: Polish
- [ ] T005 Tidy
## Dependencies
- **User Story 3 (P2)**: ${words}`;
  expect(orderOf(source)).toMatchObject({ T003: "T002", T004: own, T005: polish });
});
