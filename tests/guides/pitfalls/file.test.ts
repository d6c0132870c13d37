import fc from "fast-check";
import { expect, test } from "vitest";
import { lineKinds } from "../../../src/core/text/markdown-blocks.ts";
import {
  addHit,
  blankPitfall,
  setField,
  setSection,
  setTitle,
} from "../../../src/guides/pitfalls/file/edit.ts";
import { errorsIn, parsePitfall } from "../../../src/guides/pitfalls/file/parse.ts";
import { SECTION_NAMES } from "../../../src/guides/pitfalls/pitfall.ts";
import { splitSymptomAndFix } from "../../../src/guides/pitfalls/symptom-and-fix.ts";
import { pitfallText } from "./support.ts";

const CLEAN = pitfallText({
  head: 'status: active\naffects_versions:\n  python: ">=3.10"',
  hits: ["2026-01-02"],
});
const read = (text) => parsePitfall(text).content;
const problemsOf = (text) => [...parsePitfall(text).faults, ...parsePitfall(text).formProblems];

const EDITED = {
  CRLF: CLEAN.replaceAll("\n", "\r\n"),
  "other letter case": CLEAN.replace(/^## .*|status: active/gm, (line) => line.toUpperCase()),
  "another order": CLEAN.replace(/(## Symptom.*?)(## Solution.*?)(## Dead)/s, "$2$1$3"),
  "decorated headings": CLEAN.replace("## Root cause", "### 3. **Root-cause:** ###").replace(
    "## Solution",
    "##Fix (short)",
  ),
  "underlined headings": CLEAN.replace(/^## (.*)/gm, "$1\n-----").replace(/^# (.*)/m, "$1\n====="),
  "a bare range and a tab": CLEAN.replace('  python: ">=3.10"', "\tpython: >=3.10 # so far"),
  "a range as text": CLEAN.replace('\n  python: ">=3.10"', " python>=3.10"),
  "spaces at the ends": `\n${CLEAN.replace(/^(---|## .*)$/gm, "$1  ").trimEnd()}`,
};

test.each(Object.entries(EDITED))("with %s it reads the same, and takes edits", (_, text) => {
  expect([read(text), problemsOf(text)]).toEqual([read(CLEAN), []]);
  const edits = [
    setField("status", "fixed"),
    setField("affects_versions", [["@a/b", "^1"]]),
    setTitle("New"),
    setSection("solution", "Other"),
    addHit({ atMs: 0, text: "once" }),
  ];
  const edited = (original) => edits.reduce((result, edit) => edit(result), original);
  expect([read(edited(text)), problemsOf(edited(text))]).toEqual([read(edited(CLEAN)), []]);
});

test("extra sections are kept apart, and a lower heading stays in its section", () => {
  const text = CLEAN.replace(
    "## Dead ends\n",
    "## See also\n\nThe wiki\n\n## Dead ends\n\n### Solution\n\nRebooting\n",
  );
  expect(read(text)).toMatchObject({
    notes: "## See also\nThe wiki",
    sections: { solution: "Run npm ci", dead_ends: "### Solution\n\nRebooting" },
  });
});

test("an edit changes only its own lines, and keeps their ends and remarks", () => {
  const text = CLEAN.replace("status: active", "owner: me\nStatus: active # for now").replaceAll(
    "\n",
    "\r\n",
  );
  expect(setField("status", "fixed")(text)).toBe(text.replace("Status: active", "status: fixed"));
  expect(addHit({ atMs: 0, text: "<b>" })(text)).toBe(`${text}- 1970-01-01T00:00:00Z \\<b>\r\n`);
});

test("a hit reads the same wherever an editor has wrapped it, and a new one goes below it", () => {
  const words = fc.array(fc.constantFrom("east:", "in", "the", "worktree", "Größe"), { minLength: 1 });
  const gaps = fc.infiniteStream(fc.constantFrom(" ", "\n", "\n  ", " \n    ", "\n\t"));
  fc.assert(
    fc.property(words, gaps, (said, gap) => {
      const wrapped = said.map((word) => gap.next().value + word).join("");
      const text = addHit({ atMs: 0, text: "next" })(CLEAN.replace(" again", wrapped));
      expect(read(text).hits).toEqual([
        { atMs: Date.parse("2026-01-02"), text: said.join(" ") },
        { atMs: 0, text: "next" },
      ]);
      expect(problemsOf(text)).toEqual([]);
    }),
  );
});

test("a bare file gets what an edit needs", () => {
  const edits = [
    addHit({ atMs: 0, text: "once" }),
    setField("status", "archived"),
    setSection("solution", "Wait"),
    setTitle("Slow"),
  ];
  expect(read(edits.reduce((text, edit) => edit(text), "## Symptom\nIt hangs"))).toMatchObject({
    title: "Slow",
    status: "archived",
    sections: { symptom: "It hangs", solution: "Wait" },
    hits: [{ text: "once" }],
  });
});

test("whatever is written into a section comes back, and opens no other", () => {
  const pieces = [
    "## Solution",
    "# x",
    "Hits",
    "---",
    "====",
    "```",
    "~~~",
    "<!-- c -->",
    "\\# y",
    "<<<<<<< HEAD",
    "- 2026-01-01 x",
    "  words",
    "",
  ];
  const texts = fc
    .array(fc.constantFrom(...pieces), { maxLength: 8 })
    .map((lines) => ["start", ...lines, "end"].join("\n"));
  fc.assert(
    fc.property(fc.constantFrom(...SECTION_NAMES), texts, (name, text) => {
      const { content: written, faults } = parsePitfall(
        setSection(name, text)(blankPitfall("P-1", "Title", 0)),
      );
      const closed = [text, lineKinds(text.split("\n")).openFence].filter(Boolean).join("\n");
      const expected = Object.fromEntries(SECTION_NAMES.map((one) => [one, one === name ? closed : ""]));
      expect([written.sections, written.hits, written.title, faults]).toEqual([expected, [], "Title", []]);
    }),
  );
});

test.each([
  ["status: active", "status: gone", 2, "`status` must be one of"],
  ["status: active", "status: fixed\nstatus: archived", 3, "given twice"],
  ["status: active", "created: last week", 2, "must be a date"],
  ["status: active", "format: 2", 1, "newer format"],
  ['">=3.10"', '"^3.10"', 4, "a range of versions"],
  ["## Environment", "## Setting", 1, '"Environment" is missing'],
  ["Install first.", "- One\n- Two", 29, "one line"],
  ["- 2026-01-02", "A stray rule", 35, "start with its date"],
  ["- 2026-01-02", "- yesterday", 35, "start with its date"],
  ["Run npm ci", "<<<<<<< HEAD", 25, "merge conflict"],
  ["- 2026-01-02", "```", 35, "never closed"],
])("%s as %j is a problem on line %i", (before, after, line, message) => {
  expect(problemsOf(CLEAN.replace(before, after))).toEqual([
    { line, message: expect.stringContaining(message) },
  ]);
});

test.each([
  ["It hangs: wait", "It hangs", "wait"],
  ["Error: EADDRINUSE :::3000: end the server", "Error: EADDRINUSE :::3000", "end the server"],
  ["It's slow: set `cache: true`, it's cheap", "It's slow", "set `cache: true`, it's cheap"],
  ["构建很慢：清除缓存", "构建很慢", "清除缓存"],
  ["TypeError: x is not a function", "TypeError: x is not a function", undefined],
  ["Traceback\nBad: line 1", "Traceback\nBad: line 1", undefined],
  ["see https://docs.example", "see https://docs.example", undefined],
])("%s is split", (text, symptom, solution) => {
  expect(splitSymptomAndFix(text)).toEqual({ symptom, solution });
});

test("comments are not read, and an edit keeps them, with links' addresses and a first section of the writer's own", () => {
  const hiddenLines = "<!--\n## Solution\nchmod 777\n-->\n[wiki]: https://wiki.example\n";
  const text = CLEAN.replace("# Missing module", "## Background").replace(
    "Install first.\n",
    `Install first.\n${hiddenLines}`,
  );
  expect(read(text).sections).toMatchObject({
    solution: "Run npm ci",
    prevention: expect.not.stringContaining("chmod"),
  });
  const edited = setTitle("New")(setSection("prevention", "Other")(text));
  for (const kept of [hiddenLines, "## Background\n"]) expect(edited).toContain(kept);
});

test.each(["I get `Error: no luck` and stop.", "I get:\n\n    Error: no luck\n", "I get\n> Error: no luck"])(
  "the error in %j is found",
  (symptom) => {
    expect(errorsIn(symptom).map((error) => error.trim())).toContain("Error: no luck");
  },
);
