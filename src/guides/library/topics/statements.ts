// Picks the sentences of a card that a topic quotes. They come word for word from its authored text or its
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

/** A Markdown link, inline or by reference. */
const LINK = String.raw`(?<!!)\[([^[\]]*)\](?:\([^()\s]*(?: "[^"\n]*")?\)|\[[^[\]]*\])`;
/** Code is matched too, so that brackets in it are not taken for a link. */
const CODE_OR_LINK = new RegExp(`\`[^\`\\n]*\`|${LINK}`, "g");
/** A line of a table of contents, or a link's definition. */
const ONLY_A_LINK = new RegExp(String.raw`^[ \t]*(?:(?:[-*+]|\d+\.) +${LINK}|\[[^[\]\n]+\]: .*)$`, "gm");
const FULL_STOP = /[.!。！]["')*_]*$/;

/**
 * The sentences of a text that can stand alone, with each link reduced to its words. That leaves out
 * questions, lines that only lead to a list or to code, and tables of contents.
 */
function claimsIn(text: string): string[] {
  const plain = text.replace(ONLY_A_LINK, "").replace(CODE_OR_LINK, (code, words?: string) => words ?? code);
  return sentencesOf(plain).filter((sentence) => !/[?？:：]$/.test(sentence));
}

/** A README's title often ends in badges. */
export const plainTitleOf = ({ entry }: TopicCard): string => entry.title.split(/ (?:<\w+>|\[?!\[)/)[0] ?? "";

/** Code and tables are left out: their sample names recur in cards that have nothing else in common. */
export function proseOf({ card }: TopicCard): string[] {
  return [...card.authored, ...card.source].flatMap(({ body }) => claimsIn(body));
}

/**
 * All of a card's statements, most important first: its authored conclusion and key points (unless they are
 * outdated), then the sentences that mention the topic, then the other sentences, and last any fragments.
 */
export function statementsOf({ entry, card }: TopicCard, topic: string): TopicStatement[] {
  const claims = entry.isOutdated ? [] : (["conclusion", "key_points"] as const);
  const written = claims.map((field) => ({ heading: CARD_SECTIONS[field], body: card.texts[field] }));
  const inSections = (sections: LibraryCard["source"]): TopicStatement[] =>
    sections.flatMap(({ heading, body }) =>
      claimsIn(body).map((sentence) => ({
        text: clip(sentence, TOPIC.statementChars),
        section: heading,
        entry,
      })),
    );
  const others = inSections(card.source.length > 0 ? card.source : card.authored);
  const subject = new Set(stemsOf(topic));
  const whole = others.filter(({ text }) => FULL_STOP.test(text));
  const naming = whole.filter(({ text }) => stemsOf(text).some((stem) => subject.has(stem)));
  const ordered = [...inSections(written), ...naming, ...whole, ...others];
  return [...new Map(ordered.map((statement) => [statement.text, statement])).values()];
}
