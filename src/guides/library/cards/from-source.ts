// Puts a source into its card. Without a model that is only quotation: nothing is made up.

import { inline } from "../../../core/text/markdown.ts";
import { clip, oneLine, quoted } from "../../../core/text/text.ts";
import { LIBRARY, TOPIC } from "../limits.ts";
import { joinAt, type Page, type Section } from "../pages/page.ts";
import { sentencesOf } from "../sentences.ts";
import type { Source } from "../sources/source.ts";
import { CARD_FIELDS, type CardWords, cardOf, SOURCE_TEXT, setWords, UNNAMED } from "./card.ts";

/** It has been redacted. A conversation is a source only once a person has accepted it. */
export type CardSource = Omit<Source, "type"> & { type: Source["type"] | "conversation" };

const CONCLUDING = /\b(conclusions?|decision|tl;?dr|verdict|recommendations?)\b|结论|决定|結論|決定/i;
const SUMMARISING = /\b(abstract|summary)\b|摘要|概要|要約/i;
const QUOTED = { sentences: 2, keyPoints: 5 };

function sectionsOfSource({ sections }: CardSource): Section[] {
  return sections.map(({ headings, locator, text }) => {
    const name = [headings.join(" › "), locator].filter(Boolean).join(", ");
    return { heading: clip(oneLine(name), LIBRARY.nameChars) || UNNAMED, body: text };
  });
}

/** What somebody has written stays. Quotations of an earlier text give way to those of this one. */
export function putSource(page: Page, source: CardSource): void {
  const [{ words }, sections] = [cardOf(page), sectionsOfSource(source)];
  const taken = { ...extractsOf(sections), sources: sourceLine(source) };
  page.title = source.title;
  setWords(
    page,
    Object.fromEntries(CARD_FIELDS.map((field) => [field, words[field] || (taken[field] ?? "")])),
  );
  page.setSection(
    SOURCE_TEXT,
    joinAt(
      3,
      sections.map(({ heading, body }) => ({ heading, body: quoted(body) })),
    ),
  );
}

function sourceLine({ address, author, published }: CardSource): string {
  return `- ${inline([address, author, published].filter(Boolean).join(", "))}`;
}

function extractsOf(sections: readonly Section[]): CardWords {
  const opening = (section: Section | undefined, count: number): string[] =>
    sentencesOf(section?.body ?? "")
      .slice(0, count)
      .filter((sentence) => sentence.length <= TOPIC.statementChars);
  const under = (pattern: RegExp): Section | undefined =>
    sections.find(({ heading }) => pattern.test(heading));
  const quotation = (sentences: readonly string[]): string => sentences.map(quoted).join("\n\n");
  const points =
    sections.length > 1 ? sections.slice(0, QUOTED.keyPoints).flatMap((one) => opening(one, 1)) : [];
  return {
    conclusion: quotation(opening(under(CONCLUDING), QUOTED.sentences)),
    key_points: quotation(points),
    summary: quotation(opening(under(SUMMARISING) ?? sections[0], QUOTED.sentences)),
  };
}
