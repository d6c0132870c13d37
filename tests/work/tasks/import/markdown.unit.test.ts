import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { orderOf, read, titlesOf } from "./support.ts";

test.each([
  ["plain lines", "Schema\n\n  API  \n"],
  ["comments", "# the plan\nSchema\nAPI"],
  ["CRLF", "Schema\r\nAPI\r\n"],
  ["old Mac line ends", "Schema\rAPI"],
  ["colours", "\x1b[32mSchema\x1b[0m\nAPI"],
  ["an underlined title", "Plan\n====\nSchema\n---\nAPI"],
  ["comments as groups", "# Plan\n## First\nSchema\n## Second\nAPI"],
  ["headings alone", "# Plan\n## Schema\n## API"],
  ["headings over prose", "# Plan\n## Schema\nOne table.\n\n## API\nTwo routes."],
  ["headings with ids", "# Plan\n## Task 1: Schema\n- a table\n## Task 2 API\n- a route"],
  ["a note that starts with an id", "- [ ] Schema\n- [ ] API\n## Notes\n- Task 1: see above\n- and more"],
  ["other boxes", "> - [~] Schema\n- [\u00a0] API"],
  ["numbers", "1. Schema\n2) API"],
  ["bullets from a word processor", "•\tSchema\n•\u00a0API"],
  ["a list under headings", "# Plan\nSome words.\n\n## First\n* Schema\n\n---\n+ API\n"],
  ["a checklist among notes", "Plan\n====\n- [ ] Schema\n- a note\n- [link](x)\n1. [] API\n- [ ]\n"],
  [
    "code, comments and front matter",
    "---\ntitle: x\n---\n- [ ] Schema\n```\n- [ ] no\n```\n<!--\n- [ ] no\n-->\n- [ ] API",
  ],
])("a plan with %s has its two tasks", (_, source) => expect(titlesOf(source)).toEqual(["Schema", "API"]));

describe("lists", () => {
  test("nested items are prerequisites, indented text is a description, and a tick is done", () => {
    const source =
      "- [ ] Refunds\n  Partial ones too.\n  - [X] Schema\n\t- [ ] Index\n" +
      "  - [~] API\n    - see the notes\n- [-] ~~Docs~~\n\nNo part of it.";
    expect(read(source).tasks).toMatchObject([
      { title: "Refunds", description: "Partial ones too.", status: "todo" },
      { title: "Schema", description: "", status: "done" },
      { title: "Index", description: "", status: "todo" },
      { title: "API", description: "- see the notes", status: "doing" },
      { title: "~~Docs~~", description: "", status: "cancelled" },
    ]);
    expect(orderOf(source)).toEqual({
      Refunds: "API Schema",
      Schema: "Index",
      Index: "",
      API: "",
      "~~Docs~~": "",
    });
  });

  test("what only looks like a marker or an id stays in the title", () => {
    const titles = ["-v flag", "3.5 support", "#12 crash", "T5 model is slow", "Task 3 is slow", "Task 4"];
    expect(titlesOf(titles.join("\n"))).toEqual(titles);
  });

  test("a description keeps its shape, and a note in a checklist is named", () => {
    const source = "- [ ] Wrapped\nover two lines\n- a note\n- [ ] Code\n  ```\n  if x:\n      y\n\n  ```";
    expect(read(source)).toMatchObject({
      tasks: [{ description: "over two lines" }, { description: "```\nif x:\n    y\n\n```" }],
      skipped: [{ what: "1 list item, on line 3" }],
    });
  });

  test("an item on the last line of a comment is no task, even if words follow the comment", () => {
    expect(titlesOf("- [ ] a\n<!-- dropped\n- [ ] b --> (see the notes)\n- [ ] c\n")).toEqual(["a", "c"]);
  });

  test("headings that only group a checklist are no tasks, even if the groups share one", () => {
    const source = "# Plan\n## Server\n- [ ] API\n- [ ] Test\n## Client\n- [ ] Page\n- [ ] Test";
    expect(titlesOf(source)).toEqual(["API", "Test", "Page", "Test"]);
  });

  test("a long item goes on in its description, and a long line of prose is refused", () => {
    const long = "word ".repeat(80).trim();
    const [{ title, description }] = read(`- [ ] ${long}\n  More.`).tasks;
    expect([title.length, description]).toEqual([300, `${long}\n\nMore.`]);
    expect(() => read(`ok\n\n${long}`)).toThrow(/line 3: a title/);
  });

  test("a description that is too long is redacted, and then cut with a note", () => {
    const source = `## Task 1: Keys\n${"x".repeat(19_970)} SECRET-1234 ${"y".repeat(100)}`;
    const { tasks, skipped } = read(source, { redact: (text) => text.replace("SECRET-1234", "#") });
    expect(tasks[0].description).toMatch(/ # y*…\n\nThe rest is in the plan\.$/);
    expect(tasks[0].description).toHaveLength(20_000);
    expect(skipped).toMatchObject([{ what: "The end of the description of Task 1" }]);
  });

  test("too many tasks are refused", () => {
    expect(() => read("task\n".repeat(10_001))).toThrow("at most 10000 tasks");
  });
});

describe("headings", () => {
  const steps = (box) =>
    `- [${box}] **Step 1: Test it**\n\n\`\`\`sh\n# Task 9: a comment\n\`\`\`\n\n- [x] **Step 2: Commit**\n`;

  test("a task has all that is below its heading, and is done once its steps are", () => {
    const source = `# Refunds\n- [ ] Plan approved\n### Task 1: Model\n${steps("x")}
### Task 2: Route
**Priority:** High
**Issue:** #12
#### Steps
${steps(" ")}## Notes\nNone.`;
    expect(read(source)).toMatchObject({
      title: "Refunds",
      tasks: [
        { id: "Task 1", title: "Model", status: "done", description: steps("x").trim() },
        {
          id: "Task 2",
          status: "todo",
          priority: "high",
          issue: "#12",
          description: expect.stringMatching(/#### Steps.*Commit\*\*$/s),
        },
      ],
      skipped: [{ what: "1 list item, on line 2" }],
    });
  });

  test.each([
    ["numbered steps", "## Model\n- [ ] Step 1: Table\n## Route\n- [ ] Step 1: Parse"],
    ["the same steps", "## Model\n- [ ] Test\n- [ ] Commit\n## Route\n- [ ] Test\n- [ ] Build\n- [ ] Commit"],
    ["a summary of them", "- [ ] Task 1: Model\n- [ ] Task 2: Route\n## Task 1: Model\n## Task 2: Route"],
    ["marks", "### T001 [P]: Model\n### T002 [US-1,US-2] — Route [P]"],
    ["emphasis", "### **Task 1: Model**\n### **Task 2:** Route"],
  ])("with %s they are the tasks", (_, source) => expect(titlesOf(source)).toEqual(["Model", "Route"]));

  test.each([
    ["## Task 1: Model ✅", "done"],
    ["## [x] Task 1: Model", "done"],
    ["- [ ] Model\n  - status: closed", "todo"],
    ["- [ ] Model\n  - status: blocked", "blocked"],
    ["## Task 1: Model (cancelled)", "cancelled"],
    ["# Task 1: Model\n**Status**: 🚧 In Progress (since Monday)", "doing"],
    ["## Task 1: Model\n```\nstatus: done\n```", "todo"],
  ])("%j is %s", (source, status) => expect(read(source).tasks).toMatchObject([{ title: "Model", status }]));

  test("a task waits for those below it, and they for what it waits for", () => {
    const source = "## Task 1: A\n## Task 2: B\nDepends on: Task 1\n### Task 2.1: C\n### Task 2.2: D";
    expect(orderOf(source)).toEqual({
      "Task 1": "",
      "Task 2": "Task 1 Task 2.1 Task 2.2",
      "Task 2.1": "Task 1",
      "Task 2.2": "Task 1",
    });
  });
});

describe("Spec Kit", () => {
  const SOURCE = `# Tasks: Refunds

## Format
- **[P]**: may run beside others

## Phase 1: Setup
- [X] T001 Create the package
- [ ] T002 [P] Add a linter
  - [ ] Its rules
- [ ] TXXX Add a licence

## Phase 2: User Story 1 - Refund an order (Priority: P1)
### Tests
- [ ] **T003** [P] [US1] Test the route
### Implementation
- [ ] T004 [US1] Add the model
- [ ] T005 [US1] Add the route (depends on T004)

## Dependencies & Execution Order
- Tests (T003) before implementation (T004-T005)
- T005 does not block T002

## Validation
- [ ] Every route has a test
`;

  test("ids and marks leave the title, a story gives the priority, and other checkboxes are no tasks", () => {
    const { tasks, skipped } = read(SOURCE);
    expect(tasks.map(({ id, title, status, priority }) => [id, title, status, priority].join("|"))).toEqual([
      "T001|Create the package|done|normal",
      "T002|Add a linter|todo|normal",
      "|TXXX Add a licence|todo|normal",
      "T003|Test the route|todo|high",
      "T004|Add the model|todo|high",
      "T005|Add the route|todo|high",
    ]);
    expect(tasks[1].description).toBe("- [ ] Its rules\n\nPhase 1: Setup");
    expect(skipped).toMatchObject([{ what: "1 list item, on line 24" }]);
  });

  test("a task waits for the phase before its own, and for what the plan names", () => {
    const setup = "TXXX Add a licence";
    expect(orderOf(SOURCE)).toMatchObject({
      T002: "",
      T003: `T001 T002 ${setup}`,
      T005: `T001 T002 T003 T004 ${setup}`,
    });
  });

  test.each([
    ["(depends on T001, T003)", "T001 T003"],
    ["(depends on T001-T003)", "T001 T002 T003"],
    ["(Depends on: T001–003)", "T001 T002 T003"],
    ["— depends on T001 (the model) and\n  `T003`", "T001 T003"],
    ["· Depends: T002", "T002"],
    ["(after T002, 3 files)", "T002"],
    ["\n  - **Dependencies**:\n    - T001\n    - T002\n\n  T003 is apart.", "T001 T002"],
    ["\n  **Depends on:** Tasks 1 and 2", "T001 T002"],
    ["\n  **Depends on:** 3", "T003"],
    ["\n  **Depends on:** none (beside T003)", ""],
    ["so that it no longer depends on T001", ""],
    ["and name it after T001", ""],
    ["since T003 depends on T001", ""],
    ["\n  ```\n  depends on T001\n  ```", ""],
  ])("%j gives the prerequisites %j", (words, expected) => {
    const source = `- [ ] T001 A\n- [ ] T002 B\n- [ ] T003 C\n- [ ] T004 D ${words}`;
    expect(orderOf(source).T004).toBe(expected);
  });

  test("a task can say which it blocks, and items need no checkbox", () => {
    expect(
      orderOf("# Plan\n- T001 Model. Blocks T002\n- T002 Route\n## Dependencies\n- T001 blocks T002"),
    ).toEqual({
      T001: "",
      T002: "T001",
    });
  });
});

test.each([
  ["headings", "## Phase 1\n- [ ] a\n- [ ] b\n## Phase 2: Nothing\n## Stage 3\n- [ ] c\n## Later\n- [ ] d"],
  ["bold lines", "**Phase A: Base**\n- [ ] a\n- [ ] b\n\n**Phase B**\n- [ ] c\n## Later\n- [ ] d"],
])("phases as %s go in order", (_, source) => {
  expect(orderOf(source)).toEqual({ a: "", b: "", c: "a b", d: "" });
});

test("any text is refused with a next step, or gives titles on one line", () => {
  const marks = [
    "- ",
    "[ ] ",
    "[x]",
    "  ",
    "\n",
    "\n",
    "\r",
    "# ",
    "## ",
    "```",
    "<!--",
    "-->",
    "1. ",
    "---",
    "**",
  ];
  const words = ["word", "T001 ", "T002", "Task 1: ", "Phase 1", "(depends on ", ")", "-", "[P] ", "✅", "{"];
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(...marks, ...words), maxLength: 40, size: "max" }),
      (source) => {
        let titles = [];
        try {
          titles = titlesOf(source);
          orderOf(source);
        } catch (error) {
          expect(error.next).toMatch(/^Nothing was imported\. ./);
        }
        for (const title of titles) expect(title).toMatch(/^\S(.*\S)?$/);
      },
    ),
    { numRuns: 1000 },
  );
});
