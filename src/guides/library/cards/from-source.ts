// Copies a source's text into its card, and fills some of the card's empty sections with quotations from it.
// No model takes part here, so the card gets no sentence that the source does not have.

import { inline } from "../../../core/text/markdown.ts";
import { clip, oneLine, quoted } from "../../../core/text/text.ts";
import {
  CARD_FIELDS,
  DEFAULT_HEADING,
  type LibraryCardTexts,
  parseLibraryCard,
  SOURCE_TEXT_HEADING,
  setCardTexts,
} from "../documents/card.ts";
import { type DocumentSection, joinWithHeadings, type LibraryDocument } from "../documents/document.ts";
import { sentencesOf } from "../documents/sentences.ts";
import { LIBRARY, TOPIC } from "../limits.ts";
import type { LibrarySource } from "../sources/source.ts";

/** A source after redaction. The type "conversation" is for an exchange that a person has accepted. */
export type CardSource = Omit<LibrarySource, "type"> & { type: LibrarySource["type"] | "conversation" };

const CONCLUSION_HEADING = /\b(conclusions?|decision|tl;?dr|verdict|recommendations?)\b|结论|决定|結論|決定/i;
const SUMMARY_HEADING = /\b(abstract|summary)\b|摘要|概要|要約/i;
const QUOTED = { sentences: 2, keyPoints: 5 };

function sectionsOfSource({ sections }: CardSource): DocumentSection[] {
  return sections.map(({ headings, locator, text }) => {
    const name = [headings.join(" › "), locator].filter(Boolean).join(", ");
    return { heading: clip(oneLine(name), LIBRARY.nameChars) || DEFAULT_HEADING, body: text };
  });
}

/**
 * Writes the source into the card. Authored text is kept, and quotations of an earlier version are replaced.
 */
export function copySourceIntoCard(document: LibraryDocument, source: CardSource): void {
  const [{ texts }, sections] = [parseLibraryCard(document), sectionsOfSource(source)];
  const defaults = { ...quotationsFrom(sections), sources: sourceLine(source) };
  document.title = source.title;
  setCardTexts(
    document,
    Object.fromEntries(CARD_FIELDS.map((field) => [field, texts[field] || (defaults[field] ?? "")])),
  );
  document.setSection(
    SOURCE_TEXT_HEADING,
    joinWithHeadings(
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
function quotationsFrom(sections: readonly DocumentSection[]): LibraryCardTexts {
  const opening = (section: DocumentSection | undefined, count: number): string[] =>
    sentencesOf(section?.body ?? "")
      .slice(0, count)
      .filter((sentence) => sentence.length <= TOPIC.statementChars);
  const under = (pattern: RegExp): DocumentSection | undefined =>
    sections.find(({ heading }) => pattern.test(heading));
  const quotation = (sentences: readonly string[]): string => sentences.map(quoted).join("\n\n");
  const points =
    sections.length > 1 ? sections.slice(0, QUOTED.keyPoints).flatMap((one) => opening(one, 1)) : [];
  return {
    conclusion: quotation(opening(under(CONCLUSION_HEADING), QUOTED.sentences)),
    key_points: quotation(points),
    summary: quotation(opening(under(SUMMARY_HEADING) ?? sections[0], QUOTED.sentences)),
  };
}
