import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { clip, printable, quoted, shellLine } from "../../../src/core/text/text.ts";
import { formatDuration, parseDuration } from "../../../src/core/time/duration.ts";

const anyText = fc.string({
  unit: fc.oneof(fc.string({ unit: "binary", maxLength: 1 }), fc.constantFrom("\n", "\r", "\u2028", "'")),
});

test("no line of a quotation is unmarked", () => {
  fc.assert(
    fc.property(anyText, (text) =>
      quoted(text)
        .split(/[\n\r\u0085\u2028\u2029]/)
        .every((line) => line.startsWith("> ")),
    ),
  );
});

test("a terminal gets no control characters", () => {
  expect(printable("a\x1b]0;title\x07\x9b2J\u202eb\r\nc\td")).toBe("a]0;title2Jb\nc\td");
});

test("clipping keeps to its limit and splits no character", () => {
  fc.assert(
    fc.property(
      anyText,
      fc.integer({ min: 1, max: 12 }),
      (text, max) => clip(text, max).length <= max && clip(text, max).isWellFormed(),
    ),
  );
});

test("a real shell splits a shell line into the same words", () => {
  const words = fc.sample(anyText, 200).map((word) => word.replaceAll("\0", ""));
  const printed = execFileSync("sh", ["-c", `printf '%s\\0' ${shellLine(words)}`], { encoding: "utf8" });
  expect(printed.split("\0").slice(0, -1)).toEqual(words);
});

test.each([
  ["2s", 2000],
  [" 15M ", 900_000],
  ["1h30m", 5_400_000],
  ["1.5 h", 5_400_000],
  ["250ms", 250],
  ["15", undefined],
  ["-1s", undefined],
  ["soon", undefined],
  ["", undefined],
])("the duration %j is %s ms", (text, ms) => expect(parseDuration(text)).toBe(ms));

test("an age shows its largest whole unit", () => {
  expect([-5, 59_999, 60_000, 7_200_000, 90_000_000].map(formatDuration)).toEqual([
    "0s",
    "59s",
    "1m",
    "2h",
    "1d",
  ]);
});
