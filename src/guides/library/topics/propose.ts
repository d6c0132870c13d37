// Decides which topic each card belongs to. It tries the card's tags, then similar text, then a topic's name
// in the card's title, and last its category.
import { countedTerms } from "../../../core/search/bm25.ts";
import { isStopWord, stemsOf } from "../../../core/search/stems.ts";
import { SOURCE_TYPES } from "../sources/source.ts";
import { nearestOf, proseOf, type TermVector, termVectorsOf } from "./similarity.ts";
import type { TopicCard } from "./statements.ts";

export interface TopicPlacement {
  topic: string;
  card: TopicCard;
  reason: string;
}

interface ComparedCard extends TopicCard {
  topic: string | undefined;
  vector: TermVector;
  nearest?: ComparedCard;
}

/**
 * A card's category defaults to its source's type. Such a category says nothing about the subject, so it
 * makes no topic.
 */
const DEFAULT_CATEGORIES: readonly string[] = [...SOURCE_TYPES, "conversation"];
const NAMING_CHARS_MAX = 5000;
const WORD_SEGMENTER = new Intl.Segmenter(undefined, { granularity: "word" });

/** Names with the same stems, such as "Retry" and "retries", are one topic. */
export const topicKey = (name: string): string => stemsOf(name).join(" ") || name.toLowerCase();

/**
 * Proposes a topic for each card that has none. All cards must have the same namespace and visibility, and
 * `existing` names the topics that they may join. A card with nothing in common with any other gets no
 * placement.
 */
export function proposePlacements(
  given: readonly (TopicCard & { topic: string | undefined })[],
  existing: readonly string[],
): TopicPlacement[] {
  const vectors = termVectorsOf(given);
  const cards = given.map((card, index): ComparedCard => ({ ...card, vector: vectors[index] ?? new Map() }));
  const nearest = nearestOf(vectors);
  for (const [index, card] of cards.entries()) card.nearest = cards[nearest[index] ?? -1];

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
  for (const group of groupBySimilarity(unassigned())) {
    const name = group.find(({ topic }) => topic)?.topic ?? nameFor(group);
    if (name) for (const card of group.filter(({ topic }) => !topic)) place(card, name, "its words");
  }
  placeByLabel(({ entry }) => wordsIn(entry.title).filter((word) => topics.has(topicKey(word))), "its title");
  placeByLabel(
    ({ entry: { category } }) => (category && !DEFAULT_CATEGORIES.includes(category) ? [category] : []),
    "its category",
  );
  return placed;
}

/**
 * Groups cards by following each one to its most similar card. A chain ends at a card that already has a
 * topic, or when it reaches a card that was visited before.
 */
function groupBySimilarity(unassigned: readonly ComparedCard[]): ComparedCard[][] {
  const groupOf = new Map<ComparedCard, ComparedCard[]>();
  for (const start of unassigned) {
    const chain = new Set<ComparedCard>();
    let next: ComparedCard | undefined = start;
    for (; next && !groupOf.has(next) && !chain.has(next); next = next.topic ? undefined : next.nearest)
      chain.add(next);
    const group = (next && groupOf.get(next)) ?? [];
    for (const card of chain) {
      group.push(card);
      groupOf.set(card, group);
    }
  }
  return [...new Set(groupOf.values())].filter(({ length }) => length > 1);
}

/**
 * Names a group after its highest-weighted word. The square roots of the weights are summed, so that a word
 * which several cards share beats one that is heavy in a single card.
 */
function nameFor(group: readonly ComparedCard[]): string | undefined {
  const weights = new Map<string, number>();
  for (const [term, weight] of group.flatMap(({ vector }) => [...vector]))
    weights.set(term, (weights.get(term) ?? 0) + Math.sqrt(weight));
  const weightOf = (word: string): number => weights.get(stemsOf(word)[0] ?? "") ?? 0;
  const texts = [
    ...group.map(({ entry }) => entry.title),
    ...group.map((card) => proseOf(card).slice(0, NAMING_CHARS_MAX)),
  ];
  const words = [...new Set(texts.flatMap(wordsIn))].map((word) => ({ word, weight: weightOf(word) }));
  return words.filter(({ weight }) => weight > 0).sort((first, second) => second.weight - first.weight)[0]
    ?.word;
}

/**
 * The words that could name a topic. `Intl.Segmenter` does not know many Chinese technical terms and returns
 * their characters one by one, so neighbouring single characters are joined in pairs.
 */
function wordsIn(text: string): string[] {
  const segments = [...WORD_SEGMENTER.segment(text)].map(({ segment }) => segment);
  const isLone = (segment = ""): boolean => /^\p{sc=Han}$/u.test(segment);
  return segments
    .map((segment, index) =>
      isLone(segment) && isLone(segments[index + 1]) ? segment + segments[index + 1] : segment,
    )
    .filter((word) => /\p{L}.|.\p{L}/u.test(word) && !isStopWord(word));
}
