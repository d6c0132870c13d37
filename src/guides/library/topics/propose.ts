// Decides which topic each card belongs to. It tries the card's tags, then a subject that it shares with other
// cards, then a topic's name in the card's title, and last its category.
import { countedTerms } from "../../../core/search/bm25.ts";
import { stemsOf } from "../../../core/search/stems.ts";
import { SOURCE_TYPES } from "../sources/source.ts";
import { titleWordsOf } from "./naming.ts";
import { plainTitleOf, type TopicCard } from "./statements.ts";
import { groupBySubject } from "./subjects.ts";

export interface TopicPlacement {
  topic: string;
  card: TopicCard;
  reason: string;
}

interface ComparedCard extends TopicCard {
  topic: string | undefined;
}

/**
 * A card's category defaults to its source's type. Such a category says nothing about the subject, so it
 * makes no topic.
 */
const DEFAULT_CATEGORIES: readonly string[] = [...SOURCE_TYPES, "conversation"];

/** Names with the same stems, such as "Retry" and "retries", are one topic. */
export const topicKey = (name: string): string => stemsOf(name).join(" ") || name.toLowerCase();

/**
 * Proposes a topic for each card that has none. All cards must have the same namespace and visibility, and
 * `existing` names the topics that they may join. A card with nothing in common with any other gets no
 * placement.
 */
export function proposePlacements(
  given: readonly ComparedCard[],
  existing: readonly string[],
): TopicPlacement[] {
  const cards = given.map((card): ComparedCard => ({ ...card }));
  const topics = new Map(existing.map((name) => [topicKey(name), name]));
  const placed: TopicPlacement[] = [];
  const unassigned = (): ComparedCard[] => cards.filter(({ topic }) => topic === undefined);
  function place(card: ComparedCard, name: string, reason: string): void {
    card.topic = topics.get(topicKey(name)) ?? name.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
    topics.set(topicKey(name), card.topic);
    placed.push({ topic: card.topic, card, reason });
  }
  function placeByLabel(labelsOf: (card: ComparedCard) => string[], reason: string): void {
    const shared = countedTerms(unassigned().flatMap((card) => [...new Set(labelsOf(card).map(topicKey))]));
    for (const card of unassigned()) {
      const label =
        labelsOf(card).find((one) => topics.has(topicKey(one))) ??
        labelsOf(card).find((one) => (shared.get(topicKey(one)) ?? 0) > 1);
      if (label) place(card, label, reason);
    }
  }

  placeByLabel(({ entry }) => entry.tags, "its tag");
  const chosen = new Set(topics.keys());
  for (const { name, members } of groupBySubject(cards)) {
    const joining = members.filter(({ card }) => card.topic === undefined);
    // A subject whose other cards are in a topic of another name is that topic's.
    const known = topics.get(topicKey(name)) ?? members.find(({ card }) => card.topic)?.card.topic;
    for (const { card, isInTitle } of joining)
      place(card, known ?? name, isInTitle ? "its title" : "its words");
  }
  // A word in a title is enough only for a topic that a person has accepted, or named with a tag.
  placeByLabel(
    (card) => [...titleWordsOf(plainTitleOf(card)).values()].filter((word) => chosen.has(topicKey(word))),
    "its title",
  );
  placeByLabel(
    ({ entry: { category } }) => (category && !DEFAULT_CATEGORIES.includes(category) ? [category] : []),
    "its category",
  );
  return placed;
}
