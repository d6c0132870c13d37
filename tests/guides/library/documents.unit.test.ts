import fc from "fast-check";
import { expect, test } from "vitest";
import { Question } from "../../../src/core/search/question.ts";
import { copySourceIntoCard } from "../../../src/guides/library/cards/from-source.ts";
import { parseLibraryCard, setCardTexts } from "../../../src/guides/library/documents/card.ts";
import {
  asSectionBody,
  InvalidDocument,
  LibraryDocument,
} from "../../../src/guides/library/documents/document.ts";
import { textAround, wholeText } from "../../../src/guides/library/documents/outline.ts";
import { splitIntoParts } from "../../../src/guides/library/documents/sentences.ts";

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
      const document = new LibraryDocument("Title");
      document.setFields({ format: "1" });
      copySourceIntoCard(document, {
        type: "note",
        address: "a.md",
        title: "Title",
        sections: texts.map((text) => ({ headings: [], text })),
      });
      setCardTexts(document, { summary: asSectionBody(words) });
      const read = LibraryDocument.parse(document.toString());
      expect(read.sections).toHaveLength(10);
      expect(parseLibraryCard(read).source.map(({ body }) => squeezed(body))).toEqual(texts.map(squeezed));
      expect(LibraryDocument.parse(read.toString()).toString()).toBe(read.toString());
    },
  );
  fc.assert(property, { numRuns: 500 });
});

test("any file is parsed or rejected as an invalid document, and any text is a valid question", () => {
  const property = fc.property(fc.oneof(markdown, fc.string({ unit: "binary" })), (text) => {
    expect(new Question(text).terms).not.toContain("");
    try {
      parseLibraryCard(LibraryDocument.parse(text));
    } catch (error) {
      expect(error).toBeInstanceOf(InvalidDocument);
    }
  });
  fc.assert(property, { numRuns: 500 });
});

test("a long section is cut into parts that fit, and nothing is lost", () => {
  const property = fc.property(markdown, fc.integer({ min: 8, max: 40 }), (text, charsMax) => {
    const parts = splitIntoParts(text, charsMax);
    expect(squeezed(parts.join(""))).toBe(squeezed(text));
    expect(parts.filter((part) => part.length > charsMax || !part.isWellFormed())).toEqual([]);
  });
  fc.assert(property, { numRuns: 500 });
});

test("a section that the index has cut into parts is put together again exactly", () => {
  const texts = fc
    .array(fc.constantFrom(...PIECES), { maxLength: 80 })
    .map((pieces) => `a${pieces.join("")}`);
  fc.assert(
    fc.property(
      texts,
      fc.integer({ min: 4, max: 40 }),
      fc.integer({ min: 40, max: 200 }),
      (text, partChars, pieceChars) => {
        const parts = splitIntoParts(text, partChars).map((part, index) => ({
          name: String(index),
          text: part,
        }));
        const section = {
          heading: "",
          cites: [],
          parts: parts.map(({ name }) => name),
          text: textAround(text, parts),
        };
        expect([...section.text].join("").trim(), "no word is stored twice").toBe("");
        const byName = new Map(parts.map((part) => [part.name, part.text]));
        const pieces = wholeText(section, byName, pieceChars);
        expect(pieces.map((piece) => piece.text).join("")).toBe(text);
        for (const piece of pieces)
          for (const { name, at } of piece.parts)
            expect(piece.text.startsWith(byName.get(name), at)).toBe(true);
      },
    ),
  );
});
