import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { copySourceIntoCard } from "../../../src/guides/library/cards/from-source.ts";
import { parseLibraryCard } from "../../../src/guides/library/documents/card.ts";
import { LibraryDocument } from "../../../src/guides/library/documents/document.ts";
import { readMarkdown } from "../../../src/guides/library/sources/formats/markdown.ts";
import { conflictsAmong } from "../../../src/guides/library/topics/conflicts.ts";
import { proposePlacements } from "../../../src/guides/library/topics/propose.ts";
import { statementsOf } from "../../../src/guides/library/topics/statements.ts";
import { filesIn, times } from "../../support/scratch.ts";

const SAMPLE = join(import.meta.dirname, "../../../src/guides/library/sample/notes");

function cardOf(text, name = "note") {
  const source = readMarkdown({ bytes: Buffer.from(text), address: name, name });
  const document = new LibraryDocument("");
  copySourceIntoCard(document, source);
  return { entry: { id: source.title, title: source.title, tags: [] }, card: parseLibraryCard(document) };
}

const sampleCards = () => filesIn(SAMPLE).map((path) => cardOf(readFileSync(path, "utf8"), basename(path)));

/** The topics that these texts add to those of the sample, each with its cards' titles. */
function topicsOf(texts) {
  const cards = texts.map((text) => cardOf(text));
  const topics = {};
  for (const { topic, card } of proposePlacements([...sampleCards(), ...cards], []))
    if (cards.some(({ entry }) => entry === card.entry))
      topics[topic] = [...(topics[topic] ?? []), card.entry.title];
  return topics;
}

/** Sentences whose words no other text has. */
const filler = (stem, count) =>
  times(count, (index) => `The ${stem}${index}a meets the ${stem}${index}b.`).join(" ");

test("notes on one subject make a topic of that name, which sets out their conflict", () => {
  const placed = proposePlacements(sampleCards(), []);
  expect(new Set(placed.map(({ topic }) => topic))).toEqual(
    new Set(["Backups", "Gateway", "Sessions", "商品"]),
  );
  const backups = placed.filter(({ topic }) => topic === "Backups").map(({ card }) => card);
  const statements = backups.map((card) => statementsOf(card, "Backups"));
  expect(conflictsAmong(backups, statements, "Backups")).toMatchObject([
    [{ text: expect.stringContaining("35 days") }, { text: expect.stringContaining("14 days") }],
  ]);
});

test("long documents on one subject make a topic, named by the phrase that they use", () => {
  const about =
    "A pull request needs a reviewer. Each pull request is merged by rebase. Label the pull request. ";
  const texts = [
    `# Pull requests\n\n${about.repeat(9)}${filler("x", 300)}`,
    `# Landing pull requests\n\n${about.repeat(7)}${filler("y", 300)}`,
  ];
  expect(topicsOf(texts)).toEqual({ "Pull requests": ["Pull requests", "Landing pull requests"] });
});

test.each([
  [
    "names in their code samples",
    ["Commands", "Playbooks"].map(
      (title) => `# ${title}\n\n${filler(title, 20)}\n\n\`\`\`\nrun --node gpu-7 --code xid-79\n\`\`\``,
    ),
  ],
  [
    "a word in two senses",
    [
      "# Swimming pool\n\nThe pool is heated. Lifeguards watch the pool.",
      "# Betting pool\n\nThe pool pays the winner. Stakes go into the pool.",
    ],
  ],
  [
    "the name of their series",
    ["Otters", "Herons", "Voles"].map(
      (name) =>
        `# Field guide: ${name}\n\nThis guide is on ${name}. ${`${name} dive. `.repeat(9)}${filler(name, 20)}`,
    ),
  ],
  [
    "boilerplate",
    ["Licence", "Otters", "Herons"].map(
      (title) =>
        `# ${title}\n\n${filler(title, 2)} The licence grants warranty. The licence permits copying.`,
    ),
  ],
])("cards that share only %s make no topic", (_, texts) => {
  expect(topicsOf(texts)).toEqual({});
});

test("a topic quotes whole sentences without their links, and no table of contents", () => {
  const text = `# Releases

- [1. Cut a release](#1-cut-a-release)

Returns: a release

To release, run:

A [release](https://example.com/a "Notes") is signed with \`keys[0](x)\`.

[notes]: https://example.com/release.
`;
  expect(statementsOf(cardOf(text), "Releases").map((one) => one.text)).toEqual([
    "A release is signed with `keys[0](x)`.",
    "Returns: a release",
  ]);
});

test.each([
  ["Backups are kept for one week.", "Backups are kept for two weeks.", 1],
  ["Old backups are encrypted.", "Old backups are not encrypted.", 1],
  ["A copy gets the next free one.", "The one that is a copy gets the next free one.", 0],
  [
    "A holder keeps its task, and gets mail about changes.",
    "After a takeover, a task's holder gets mail, and can no longer finish it.",
    0,
  ],
])("%s and %s make %i conflicts", (first, second, conflicts) => {
  const cards = [cardOf(first, "first"), cardOf(second, "second")];
  const statements = cards.map((card) => statementsOf(card, "Storage"));
  expect(conflictsAmong(cards, statements, "Storage")).toHaveLength(conflicts);
});
