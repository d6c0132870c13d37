// Decides which topic each card belongs to. It tries the card's tags, then similar text, then a topic's name
// in the card's title, and last its category.
import { countedTerms } from "../../../core/search/bm25.ts";
import { isStopWord, stemsOf } from "../../../core/search/stems.ts";
import { SOURCE_TYPES } from "../sources/source.ts";
import { nearestOf, type Profile, profilesOf, proseOf } from "./similarity.ts";
import type { Member } from "./statements.ts";

export interface Placement {
  topic: string;
  member: Member;
  reason: string;
}

interface Candidate extends Member {
  topic: string | undefined;
  profile: Profile;
  nearest?: Candidate;
}

/**
 * A card's category defaults to its source's type. Such a category says nothing about the subject, so it
 * makes no topic.
 */
const NO_CATEGORY: readonly string[] = [...SOURCE_TYPES, "conversation"];
const NAMING_CHARS_MAX = 5000;
const WORDS = new Intl.Segmenter(undefined, { granularity: "word" });

/** Names with the same stems, such as "Retry" and "retries", are one topic. */
export const topicKey = (name: string): string => stemsOf(name).join(" ") || name.toLowerCase();

/**
 * Proposes a topic for each card that has none. All cards must have the same namespace and visibility, and
 * `existing` names the topics that they may join. A card with nothing in common with any other gets no
 * placement.
 */
export function placements(
  members: readonly (Member & { topic: string | undefined })[],
  existing: readonly string[],
): Placement[] {
  const profiles = profilesOf(members);
  const cards = members.map(
    (member, place): Candidate => ({ ...member, profile: profiles[place] ?? new Map() }),
  );
  const nearest = nearestOf(profiles);
  for (const [index, card] of cards.entries()) card.nearest = cards[nearest[index] ?? -1];

  const topics = new Map(existing.map((name) => [topicKey(name), name]));
  const placed: Placement[] = [];
  const loose = (): Candidate[] => cards.filter(({ topic }) => topic === undefined);
  function place(card: Candidate, name: string, reason: string): void {
    card.topic = topics.get(topicKey(name)) ?? name.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
    topics.set(topicKey(name), card.topic);
    placed.push({ topic: card.topic, member: card, reason });
  }
  function placeByLabel(labelsOf: (card: Candidate) => string[], reason: string): void {
    const shared = countedTerms(loose().flatMap((card) => [...new Set(labelsOf(card).map(topicKey))]));
    for (const card of loose()) {
      const label =
        labelsOf(card).find((one) => topics.has(topicKey(one))) ??
        labelsOf(card).find((one) => (shared.get(topicKey(one)) ?? 0) > 1);
      if (label) place(card, label, reason);
    }
  }

  placeByLabel(({ entry }) => entry.tags, "its tag");
  for (const group of alikeGroups(loose())) {
    const name = group.find(({ topic }) => topic)?.topic ?? nameFor(group);
    if (name) for (const card of group.filter(({ topic }) => !topic)) place(card, name, "its words");
  }
  placeByLabel(({ entry }) => wordsIn(entry.title).filter((word) => topics.has(topicKey(word))), "its title");
  placeByLabel(
    ({ entry: { category } }) => (category && !NO_CATEGORY.includes(category) ? [category] : []),
    "its category",
  );
  return placed;
}

/**
 * Groups cards by following each one to its most similar card. A chain ends at a card that already has a
 * topic, or when it reaches a card that was visited before.
 */
function alikeGroups(loose: readonly Candidate[]): Candidate[][] {
  const groupOf = new Map<Candidate, Candidate[]>();
  for (const start of loose) {
    const chain = new Set<Candidate>();
    let next: Candidate | undefined = start;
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
function nameFor(group: readonly Candidate[]): string | undefined {
  const weights = new Map<string, number>();
  for (const [term, weight] of group.flatMap(({ profile }) => [...profile]))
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
  const segments = [...WORDS.segment(text)].map(({ segment }) => segment);
  const isLone = (segment = ""): boolean => /^\p{sc=Han}$/u.test(segment);
  return segments
    .map((segment, index) =>
      isLone(segment) && isLone(segments[index + 1]) ? segment + segments[index + 1] : segment,
    )
    .filter((word) => /\p{L}.|.\p{L}/u.test(word) && !isStopWord(word));
}
