import fc from "fast-check";
import { expect, test } from "vitest";
import { Question } from "../../../src/core/search/question.ts";
import { putSource } from "../../../src/guides/library/cards/from-source.ts";
import { cardOf, setWords } from "../../../src/guides/library/documents/card.ts";
import { asBody, Page, PageFault } from "../../../src/guides/library/documents/document.ts";
import { partsOfText } from "../../../src/guides/library/documents/sentences.ts";

const PIECES = [
  "##\u00a0Use",
  "\n",
  "\n\n",
  "# ",
  "## Use",
  "### x",
  "---",
  "```",
  "~~~",
  "> ",
  "otter",
  " ",
  "库存。",
  "<!--",
  "|",
  "😀",
  "a: [",
  "\\",
];
const markdown = fc.array(fc.constantFrom(...PIECES), { maxLength: 25 }).map((pieces) => pieces.join(""));
const squeezed = (text) => text.replace(/\s/g, "");

test("whatever a source and a writer say, a card gives the source back and keeps its shape", () => {
  const property = fc.property(
    fc.array(
      markdown.filter((text) => text.trim()),
      { minLength: 1, maxLength: 3 },
    ),
    markdown,
    (texts, words) => {
      const page = new Page("Title");
      page.setFields({ format: "1" });
      putSource(page, {
        type: "note",
        address: "a.md",
        title: "Title",
        sections: texts.map((text) => ({ headings: [], text })),
      });
      setWords(page, { summary: asBody(words) });
      const read = Page.parse(page.toString());
      expect(read.sections).toHaveLength(10);
      expect(cardOf(read).source.map(({ body }) => squeezed(body))).toEqual(texts.map(squeezed));
      expect(Page.parse(read.toString()).toString()).toBe(read.toString());
    },
  );
  fc.assert(property, { numRuns: 500 });
});

test("any file is a page or a named fault, and any text a question", () => {
  const property = fc.property(fc.oneof(markdown, fc.string({ unit: "binary" })), (text) => {
    expect(new Question(text).terms).not.toContain("");
    try {
      cardOf(Page.parse(text));
    } catch (error) {
      expect(error).toBeInstanceOf(PageFault);
    }
  });
  fc.assert(property, { numRuns: 500 });
});

test("a long section is cut into parts that fit, and nothing is lost", () => {
  const property = fc.property(markdown, fc.integer({ min: 8, max: 40 }), (text, charsMax) => {
    const parts = partsOfText(text, charsMax);
    expect(squeezed(parts.join(""))).toBe(squeezed(text));
    expect(parts.filter((part) => part.length > charsMax || !part.isWellFormed())).toEqual([]);
  });
  fc.assert(property, { numRuns: 500 });
});
