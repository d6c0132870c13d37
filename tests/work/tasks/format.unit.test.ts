import fc from "fast-check";
import { expect, test } from "vitest";
import { replayLog } from "../../../coord/tasks/log.ts";
import { parseTaskFile } from "../../../src/work/tasks/task-files/format.ts";
import { renderHead } from "../../../src/work/tasks/task-files/head.ts";
import { renderLogLine } from "../../../src/work/tasks/task-files/log-line.ts";

const same = (text) => text;
const tricky = [
  "word",
  " a",
  "<!-- x -->",
  "-->",
  "<br>",
  "\\",
  "![i](x)",
  "支付",
  " · ",
  ": x",
  "## Log",
  "- Priority: low",
];
const oneLine = fc
  .string({ unit: fc.constantFrom(...tricky), minLength: 1, maxLength: 6 })
  .map((text) => text.trim())
  .filter(Boolean);
const manyLines = fc.array(oneLine, { minLength: 1, maxLength: 3 }).map((lines) => lines.join("\n"));
const base = {
  id: "a",
  atMs: 1e12,
  kind: "added",
  from: null,
  to: "todo",
  agent: "east",
  agentId: null,
  fence: 0,
};
const line = (more) => ({
  ...base,
  worktree: null,
  branch: null,
  head: null,
  uncommitted: [],
  edit: null,
  reason: "r",
  ...more,
});
const plainFields = { title: "Refunds", description: "", priority: "high", issue: null, after: [] };

function file(fields, log) {
  return [
    ...renderHead("uid", 7, fields, []),
    "",
    "## Log",
    "",
    ...log.map((one) => renderLogLine(one, same)),
    "",
  ].join("\n");
}

test("any text in a task survives a round trip through its file, and opens no HTML tag", () => {
  const fields = fc.record({
    title: oneLine,
    description: manyLines,
    priority: fc.constant("high"),
    issue: oneLine,
    after: fc.constant(["abc"]),
  });
  fc.assert(
    fc.property(fields, manyLines, oneLine, (written, reason, branch) => {
      const log = [
        line({ reason, branch, head: "f".repeat(40), uncommitted: [branch], fence: 3 }),
        line({ id: "b", kind: "edited", edit: written }),
      ];
      const source = file(written, log);
      expect(parseTaskFile("T-007-x.md", source, same)).toEqual({
        kind: "task",
        task: { uid: "uid", number: 7, fileName: "T-007-x.md", fields: written, log },
        badLines: [],
      });
      expect(source.replace(/\\./g, "").match(/<(?!br>)/g)).toHaveLength(4);
    }),
  );
});

const log = [line({}), line({ id: "b", atMs: 1e12 + 1, kind: "claimed", from: "todo", to: "doing" })];
const clean = file(plainFields, log);

test.each([
  ["CR", clean.replaceAll("\n", "\r")],
  ["CRLF and trailing spaces", clean.replaceAll("\n", "  \r\n")],
  ["a formatter's bullets", clean.replace(/^- /gm, "* ")],
  [
    "both sides of a merge",
    `<<<<<<< ours\n${file(plainFields, log.slice(0, 1))}=======\n${clean}>>>>>>> theirs\n`,
  ],
  [
    "a person's section",
    `${clean}\n## Notes\n\n> a quotation\n- 2026-01-05 talked it over\n- Priority: low\n`,
  ],
])("a file with %s reads the same", (_, source) => {
  expect(parseTaskFile("T-007.md", source, same)).toEqual(parseTaskFile("T-007.md", clean, same));
});

test("a damaged line is named, and a newer or foreign file is not read", () => {
  expect(parseTaskFile("T-007.md", clean.replace('"claimed"', "claimed"), same)).toMatchObject({
    badLines: [10],
    task: { log: [log[0]] },
  });
  expect(parseTaskFile("T-007.md", clean.replace("format 1", "format 2"), same)).toEqual({ kind: "newer" });
  expect(parseTaskFile("T-007.md", "# T-007 By hand\n", same)).toEqual({ kind: "foreign" });
});

test("a line from another clone neither takes a claim nor reopens what it did not see finished", () => {
  const claimedHere = line({ kind: "claimed", from: "todo", to: "doing", agentId: "ours", fence: 1 });
  const elsewhere = (from, to) => line({ kind: "updated", from, to });
  expect(replayLog([claimedHere, elsewhere("todo", "doing"), elsewhere("doing", "todo")]).holderId).toBe(
    "ours",
  );
  expect(replayLog([claimedHere, elsewhere("doing", "done"), elsewhere("todo", "doing")])).toMatchObject({
    status: "done",
    holderId: null,
  });
  expect(replayLog([elsewhere("todo", "blocked"), elsewhere("doing", "todo")]).status).toBe("blocked");
  expect(replayLog([elsewhere("doing", "done"), elsewhere("done", "todo")]).status).toBe("todo");
});
