import { truncateSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readHtml } from "../../../../src/guides/library/sources/formats/html/page.ts";
import { withinParseTime } from "../../../../src/guides/library/sources/formats/html/tree.ts";
import { readMarkdown } from "../../../../src/guides/library/sources/formats/markdown.ts";
import { FRONT_MATTER_CHARS_MAX, TEXT_BYTES_MAX } from "../../../../src/guides/library/sources/limits.ts";
import { contentOf, fileWith, fixture, fixtureText, readAll, readOne, readSaved } from "./support.ts";

const wordsOf = ({ title, sections }) =>
  [title, ...sections.flatMap(({ headings, text }) => [...headings, text])].join(" ").match(/w\d+w/g) ?? [];

describe("Markdown", () => {
  test.each(["\u00a0", "\u3000"])(
    "a heading may have the space %j, and pasted colours are dropped",
    (gap) => {
      const note = readMarkdown(contentOf(`#${gap}Title\n\n##${gap}Log\n\nIt \x1b[31mfailed\x1b[0m.`));
      expect(note).toMatchObject({ title: "Title", sections: [{ headings: ["Log"], text: "It failed." }] });
    },
  );

  test("a note gives its front matter, and its text under its headings", async () => {
    expect(await readOne(fixture("note.md"))).toEqual({
      type: "note",
      address: fixture("note.md"),
      title: "Rolling deploys",
      tags: ["deploy", "ops", "3.10"],
      author: "Platform team",
      published: "2024-03-01",
      sections: [
        { headings: [], text: "Borealis ships one zone at a time — the café’s too." },
        { headings: ["Steps"], text: "```sh\n# not a heading\ndeploy --zone a\n```" },
        { headings: ["Steps", "Rollback"], text: "Run `deploy --undo`." },
        { headings: ["Decision"], text: "Keep two versions live." },
      ],
    });
  });

  test.each([
    ["no heading", "Text", "note", [[[], "Text"]]],
    ["only a title", "# Call the bank", "Call the bank", [[[], "Call the bank"]]],
    [
      "an empty heading",
      "# T\n## Use C#\n## B\nb",
      "T",
      [
        [["Use C#"], "Use C#"],
        [["B"], "b"],
      ],
    ],
    ["another title in front matter", "---\ntitle: T\n---\n# A\na", "T", [[["A"], "a"]]],
    ["a paragraph between rules", "---\nNo fields\n\n---\nb", "note", [[[], "---\nNo fields\n\n---\nb"]]],
    ["a rule below a list", "- a\n---\nb", "note", [[[], "- a\n---\nb"]]],
    ["a rule below code", "```\na\n\n```\n---\nb", "note", [[[], "```\na\n\n```\n---\nb"]]],
    ["a heading in a comment", "<!--\n# A\n-->", "note", [[[], "<!--\n# A\n-->"]]],
  ])("a note with %s", (_, text, title, sections) => {
    const source = readMarkdown(contentOf(text));
    expect(source.title).toBe(title);
    expect(source.sections.map(({ headings, text }) => [headings, text])).toEqual(sections);
  });

  test("front matter past its limit stays text, even on one line", () => {
    const text = `---\n{ title: T, filler: ${"a".repeat(FRONT_MATTER_CHARS_MAX)} }\n\n---`;
    expect(readMarkdown(contentOf(text))).toMatchObject({ title: "note", sections: [{ text }] });
  });

  test("no word is lost, however the lines are marked", () => {
    const marked = fc.constantFrom("W", "# W", "## W", "#### W #", "- W", "    W", "```W", "<!-- W", "W -->");
    const line = fc.oneof(marked, fc.constantFrom("", "---", "===", "```", "#"));
    fc.assert(
      fc.property(fc.array(line, { maxLength: 30 }), (lines) => {
        const text = ["Start", ...lines.map((one, index) => one.replace("W", `w${index}w`))].join("\n");
        expect(new Set(wordsOf(readMarkdown(contentOf(text))))).toEqual(new Set(text.match(/w\d+w/g)));
      }),
      { numRuns: 500 },
    );
  });
});

describe("HTML", () => {
  test("a note gives what a browser shows, without its navigation", async () => {
    expect(await readOne(fixture("note.html"))).toMatchObject({
      type: "note",
      title: "Cache rules",
      author: "Platform team",
      sections: [
        { headings: [], text: "Stock is cached for five minutes & no_longer at the café." },
        { headings: ["Keys"], text: "1. Shop\n  - Region\n2. Item\n\n```\nget stock:1\n  # indented\n```" },
        { headings: ["Keys", "Sizes"], text: "Key | Bytes\nstock | 40" },
      ],
    });
  });

  test("no word is lost, however the tags are nested", () => {
    const name = fc.constantFrom(..."p div h1 h2 ul ol li pre table tr td b a br".split(" "));
    const tag = fc.tuple(fc.constantFrom("<", "</"), name).map((parts) => `${parts.join("")}>`);
    fc.assert(
      fc.property(fc.array(tag, { maxLength: 30 }), (tags) => {
        const markup = tags.map((one, index) => `${one}w${index}w`).join("");
        expect(new Set(wordsOf(readHtml(contentOf(markup))))).toEqual(new Set(markup.match(/w\d+w/g)));
      }),
      { numRuns: 300 },
    );
  });

  test("endless nesting is refused", async () => {
    expect((await readSaved("deep.html", "<div>".repeat(100_000))).reason).toBe(
      "it nests more than 500 elements",
    );
  });

  test("parsing that never ends is stopped", () => {
    const endless = () => {
      for (;;);
    };
    expect(() => withinParseTime(endless, 20)).toThrow("its HTML was not parsed in");
  });
});

test("plain text is one section, and is named after its file", async () => {
  expect(await readSaved("Runbook.txt", "\n# a shell comment\nrestart\n")).toMatchObject({
    title: "Runbook",
    sections: [{ headings: [], text: "# a shell comment\nrestart" }],
  });
});

describe.each(["note.md", "note.html", "talk.vtt", "talk.srt", "bookmarks.json"])("%s", (name) => {
  const text = fixtureText(name);
  const said = (sources) => sources.map(({ sections, tags, author }) => ({ sections, tags, author }));

  test.each([
    ["a byte order mark and CRLF", Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`)],
    ["CR", Buffer.from(text.replaceAll("\n", "\r"))],
    ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ])("reads the same with %s, under a name in capitals", async (_, bytes) => {
    expect(said(await readAll(fileWith(name.toUpperCase(), bytes)))).toEqual(
      said(await readAll(fixture(name))),
    );
  });
});

test("a file that is too large, or is not text, is refused", async () => {
  const large = fileWith("large.md", "");
  truncateSync(large, TEXT_BYTES_MAX + 1);
  expect((await readOne(large)).reason).toBe("it is larger than 8 MiB");
  expect((await readSaved("zip.md", Buffer.from("PK\x03\x04\0\0\0\0 and so on"))).reason).toBe(
    "it is not text",
  );
});
