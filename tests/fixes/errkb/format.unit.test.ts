import fc from "fast-check";
import { expect, test } from "vitest";
import { formatErrors } from "../../../src/fixes/errkb/format.ts";
import { parseErrors } from "../../../src/fixes/errkb/parse.ts";

const ENTRY = {
  headline: "make: no rule",
  fingerprint: "0123456789ab",
  category: "build",
  code: "E 1>",
  project: "shop+100%",
  firstSeenMs: Date.UTC(2026, 0, 2, 3, 4),
  lastSeenMs: Date.UTC(2026, 1, 2, 3, 4),
  hits: 12,
  trigger: "make all",
  raw: "make: *** No rule to make target 'all'.\n  Stop.",
  versions: ["Write one.", "Run cmake first.\n\n- Then: make"],
  status: "fixed",
  notes: "Only after a clean.",
};
const CLEAN = formatErrors([ENTRY]);

test("any entry that is written is read back the same", () => {
  const pieces = [
    "```",
    "~~~sh",
    "## E-0009 · no",
    "- Fix: no",
    "- Status: no",
    "<<<<<<< HEAD",
    "  deep",
    "",
    "模块",
  ];
  const text = fc
    .array(fc.constantFrom(...pieces), { maxLength: 5 })
    .map((lines) => ["start", ...lines, "end"].join("\n"));
  const entries = fc.array(
    fc.record({ raw: text, notes: text, versions: fc.array(text, { maxLength: 3 }) }),
    { maxLength: 3 },
  );
  fc.assert(
    fc.property(entries, (parts) => {
      const whole = parts.map((part) => ({ ...ENTRY, ...part }));
      expect(parseErrors(formatErrors(whole))).toMatchObject(whole);
    }),
  );
});

test.each(
  Object.entries({
    CR: CLEAN.replaceAll("\n", "\r"),
    CRLF: CLEAN.replaceAll("\n", "\r\n"),
    "bold labels in lower case": CLEAN.replace(
      /^- ([\w ]+):/gm,
      (_, label) => `* **${label.toLowerCase()}:**`,
    ),
    "Chinese labels": CLEAN.replace("- Fix:", "- 解法：")
      .replace("Hits:", "命中：")
      .replace("- Status: ", "- 状态："),
    "tabs for indentation": CLEAN.replace(/^ {2}/gm, "\t"),
    "a dash in the heading, and text around it": `${CLEAN.replace("# ERRORS", "Our errors").replace("1 · ", "1 - ")}\n\n---\n\nThe end.`,
    "a field of its own": CLEAN.replace("- Raw", "- Owner: me\n- Raw"),
    "a step that is not indented": CLEAN.replace("  - Then", "- Then"),
  }),
)("with %s it reads the same", (_, text) => {
  expect(parseErrors(text)).toMatchObject([ENTRY]);
});

test("an entry needs no comment, and no more than a heading and a fix", () => {
  expect(parseErrors("## E-7 · boom\n- Fix: Retry\n- Raw message:\n```\n- Status: 500\n```")).toMatchObject([
    { headline: "boom", raw: "- Status: 500", versions: ["Retry"], status: "open", hits: 1 },
  ]);
});

test.each([
  ["Hits: 12", "Hits: many", 8],
  ["2026-02-02", "02/02/2026", 8],
  ["`fixed`", "`done?`", 22],
  ["- Trigger: make all", "<<<<<<< HEAD", 9],
  ["- Trigger: make all", "- Fix: one", 15],
  ["  Stop.\n  ```", "  Stop.", 10],
  ["## E-0001", "E-0001", 10],
  [CLEAN, "Some other file", 1],
])("%s as %s is refused, with its line", (before, after, line) => {
  expect(() => parseErrors(CLEAN.replace(before, after))).toThrow(`Line ${line} `);
});
