// Copies a source's text into its card, and fills some of the card's empty sections with quotations from it.
// No model takes part here, so the card gets no sentence that the source does not have.

import { inline } from "../../../core/text/markdown.ts";
import { clip, oneLine, quoted } from "../../../core/text/text.ts";
import { CARD_FIELDS, type CardWords, cardOf, SOURCE_TEXT, setWords, UNNAMED } from "../documents/card.ts";
import { joinAt, type Page, type Section } from "../documents/document.ts";
import { sentencesOf } from "../documents/sentences.ts";
import { LIBRARY, TOPIC } from "../limits.ts";
import type { Source } from "../sources/source.ts";

/** A source after redaction. The type "conversation" is for an exchange that a person has accepted. */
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

/**
 * Writes the source into the card. Authored text is kept, and quotations of an earlier version are replaced.
 */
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

/**
 * Picks quotations for three sections: the start of a section headed like a conclusion, the first sentence of
 * each early section as key points, and the start of the abstract (or else of the text) as the summary.
 */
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
