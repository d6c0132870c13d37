// Picks the sentences of a card that a topic quotes. They come unchanged from its authored text or its
// source.

import { stemsOf } from "../../../core/search/stems.ts";
import { clip } from "../../../core/text/text.ts";
import { CARD_SECTIONS, type LibraryCard } from "../documents/card.ts";
import type { CatalogueEntry } from "../documents/catalogue-entry.ts";
import { sentencesOf } from "../documents/sentences.ts";
import { TOPIC } from "../limits.ts";

export interface TopicCard {
  entry: CatalogueEntry;
  card: LibraryCard;
}

export interface TopicStatement {
  text: string;
  section: string;
  entry: CatalogueEntry;
}

/**
 * All of a card's statements, most important first: its authored conclusion and key points (unless they are
 * outdated), then the sentences that mention the topic, then the rest. Questions are left out.
 */
export function statementsOf({ entry, card }: TopicCard, topic: string): TopicStatement[] {
  const claims = entry.isOutdated ? [] : (["conclusion", "key_points"] as const);
  const written = claims.map((field) => ({ heading: CARD_SECTIONS[field], body: card.texts[field] }));
  const inSections = (sections: LibraryCard["source"]): TopicStatement[] =>
    sections.flatMap(({ heading, body }) =>
      sentencesOf(body)
        .filter((sentence) => !/[?？]$/.test(sentence))
        .map((sentence) => ({ text: clip(sentence, TOPIC.statementChars), section: heading, entry })),
    );
  const others = inSections(card.source.length > 0 ? card.source : card.authored);
  const subject = new Set(stemsOf(topic));
  const naming = others.filter(({ text }) => stemsOf(text).some((stem) => subject.has(stem)));
  const ordered = [...inSections(written), ...naming, ...others];
  return [...new Map(ordered.map((statement) => [statement.text, statement])).values()];
}
