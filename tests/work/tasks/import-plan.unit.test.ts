import fc from "fast-check";
import { expect, test } from "vitest";
import { parsePlan } from "../../../src/work/tasks/import-plan.ts";

const titles = (source) => parsePlan(source).items.map(({ title }) => title);

test.each([
  ["plain lines", "Schema\n\n  API  \n"],
  ["comments", "# the plan\nSchema\nAPI"],
  ["CRLF", "Schema\r\nAPI\r\n"],
  ["old Mac line ends", "Schema\rAPI"],
  ["colours", "\x1b[32mSchema\x1b[0m\nAPI"],
  ["an underlined title", "Plan\n====\nSchema\n---\nAPI"],
  ["other boxes", "> - [~] Schema\n- [\u00a0] API"],
  ["numbers", "1. Schema\n2) API"],
  ["bullets from a word processor", "•\tSchema\n•\u00a0API"],
  ["a list under headings", "# Plan\nSome words.\n\n## First\n* Schema\n\n---\n+ API\n"],
  ["a checklist among notes", "Plan\n====\n- [ ] Schema\n- a note\n- [link](x)\n1. [] API\n- [ ]\n"],
  [
    "code, comments and front matter",
    "---\ntitle: x\n---\n- [ ] Schema\n```\n- [ ] no\n```\n<!--\n- [ ] no\n-->\n- [ ] API",
  ],
])("a plan with %s has its two tasks", (_, source) => expect(titles(source)).toEqual(["Schema", "API"]));

test("nested items are prerequisites, indented text is a description, and a tick is done", () => {
  const source =
    "- [ ] Refunds\n  Partial ones too.\n  - [X] Schema\n\t- [ ] Index\n  - [ ] API\n    - see the notes\n- [ ] Docs\n\nNo part of it.";
  expect(parsePlan(source).items).toEqual([
    { line: 1, title: "Refunds", description: "Partial ones too.", done: false, parts: [1, 3] },
    { line: 3, title: "Schema", description: "", done: true, parts: [2] },
    { line: 4, title: "Index", description: "", done: false, parts: [] },
    { line: 5, title: "API", description: "- see the notes", done: false, parts: [] },
    { line: 7, title: "Docs", description: "", done: false, parts: [] },
  ]);
});

test("what only looks like a marker stays in the title", () => {
  expect(titles("-v flag\n3.5 support\n#12 crash")).toEqual(["-v flag", "3.5 support", "#12 crash"]);
});

test("a limit is named with its line", () => {
  expect(() => parsePlan(`ok\n\n${"x".repeat(301)}`)).toThrow(/line 3: a title/);
  expect(() => parsePlan("task\n".repeat(10_001))).toThrow(/line 10001: a plan/);
});

test("any text gives titles on one line, whose parts follow them", () => {
  const unit = fc.constantFrom(
    "- ",
    "[ ] ",
    "[x]",
    "  ",
    "\n",
    "\n",
    "\r",
    "word",
    "# ",
    "```",
    "<!--",
    "-->",
    "1. ",
    "---",
  );
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 40, size: "max" }), (source) =>
      parsePlan(source).items.every(
        ({ title, parts }, index) => /^\S(.*\S)?$/.test(title) && parts.every((part) => part > index),
      ),
    ),
    { numRuns: 1000 },
  );
});

test("a description keeps its shape, and a note in a checklist is named", () => {
  const source = "- [ ] Wrapped\nover two lines\n- a note\n- [ ] Code\n  ```\n  if x:\n      y\n\n  ```";
  expect(parsePlan(source)).toMatchObject({
    items: [{ description: "over two lines" }, { description: "```\nif x:\n    y\n\n```" }],
    skippedLines: [3],
  });
});

test("an item on the last line of a comment is no task, even if words follow the comment", () => {
  const { items } = parsePlan("- [ ] a\n<!-- dropped\n- [ ] b --> (see the notes)\n- [ ] c\n");
  expect(items.map(({ title }) => title)).toEqual(["a", "c"]);
});
