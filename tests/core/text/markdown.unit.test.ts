import fc from "fast-check";
import { expect, test } from "vitest";
import { findFrontMatter } from "../../../src/core/text/front-matter.ts";
import { fenced } from "../../../src/core/text/markdown.ts";
import { codeBlocks, lineKinds } from "../../../src/core/text/markdown-blocks.ts";

const kindsOf = (text) => lineKinds(text.split("|"), { knowsComments: true }).kinds.join(" ");

test.each([
  ["text|```sh|# no heading||```|# heading", "prose fence code code fence prose"],
  ["- item|      ~~~|      ```|      ~~~", "prose fence code fence"],
  ["````|```|````", "fence code fence"],
  ["``` `inline` ```|text", "prose prose"],
  ["<!-- a hint|```|-->|text", "comment comment comment prose"],
  ["<!-- a hint --> and words", "prose"],
  ["<!-- never closed|# heading", "prose prose"],
  ["```|<!--|```|-->", "fence code fence prose"],
])("%s has the lines %s", (text, kinds) => expect(kindsOf(text)).toBe(kinds));

test("a block that is never closed runs to the end, and its fence is told", () => {
  expect(lineKinds(["a", "~~~~", "b", "~~~", ""])).toEqual({
    kinds: ["prose", "fence", "code", "code", "code"],
    openFence: "~~~~",
  });
});

test("any text comes back whole from a fenced block", () => {
  const text = fc.string({ unit: fc.constantFrom("a", " ", "\n", "```", "~~~", "<!--", "-->", "# ") });
  fc.assert(fc.property(text, (sample) => void expect(codeBlocks(fenced(sample))).toEqual([sample])));
});

test.each([
  ["|---|id: 1|---|text", { start: 2, end: 3 }],
  ["---|note: >|  ---|...", { start: 1, end: 3 }],
  ["  ---|  id: 1|  --- ", { start: 1, end: 2 }],
  ["---|id: 1", { start: 1, end: undefined }],
  ["text|---|id: 1|---", undefined],
])("the front matter of %s is at %j", (text, found) => {
  expect(findFrontMatter(text.split("|"))).toEqual(found);
});
