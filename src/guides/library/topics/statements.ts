// What a card says on a topic, in its writer's or its source's own sentences.

import { stemsOf } from "../../../core/search/stems.ts";
import { clip } from "../../../core/text/text.ts";
import { CARD_SECTIONS, type Card } from "../cards/card.ts";
import type { Listed } from "../catalogue.ts";
import { TOPIC } from "../limits.ts";
import { sentencesOf } from "../sentences.ts";

export interface Member {
  entry: Listed;
  card: Card;
}

export interface Statement {
  text: string;
  section: string;
  entry: Listed;
}

/** All of them, with those that matter most to the topic first: a writer's claims, then those that name it. */
export function statementsOf({ entry, card }: Member, topic: string): Statement[] {
  const claims = entry.isOutdated ? [] : (["conclusion", "key_points"] as const);
  const written = claims.map((field) => ({ heading: CARD_SECTIONS[field], body: card.words[field] }));
  const inSections = (sections: Card["source"]): Statement[] =>
    sections.flatMap(({ heading, body }) =>
      sentencesOf(body)
        .filter((sentence) => !/[?？]$/.test(sentence))
        .map((sentence) => ({ text: clip(sentence, TOPIC.statementChars), section: heading, entry })),
    );
  const others = inSections(card.source.length > 0 ? card.source : card.written);
  const subject = new Set(stemsOf(topic));
  const naming = others.filter(({ text }) => stemsOf(text).some((stem) => subject.has(stem)));
  const ordered = [...inSections(written), ...naming, ...others];
  return [...new Map(ordered.map((statement) => [statement.text, statement])).values()];
}
