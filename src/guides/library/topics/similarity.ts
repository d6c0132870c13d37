// Measures how similar cards are, by the cosine of their TF-IDF vectors. propose.ts groups cards with it.
import { countedTerms } from "../../../core/search/bm25.ts";
import { stemsOf } from "../../../core/search/stems.ts";
import type { TopicCard } from "./statements.ts";

/**
 * A card's highest-weighted terms, with their TF-IDF weights. The weights are normalised over all of its
 * terms.
 */
export type TermVector = ReadonlyMap<string, number>;

const TERMS_MAX = 40;
const TITLE_REPEATS = 2;
/**
 * A term that occurs in more cards than this is skipped: it says little, and comparing all those cards would
 * take quadratic time.
 */
const CARDS_PER_TERM_MAX = 200;
/**
 * The least cosine at which two cards count as similar. Every card has some nearest card, so that alone means
 * little. Two cards that are each other's nearest need less.
 */
const COSINE_MIN = { oneWay: 0.15, mutual: 0.08 };
/** Two cards must share this many terms, because a single one may be chance. */
const SHARED_TERMS_MIN = 2;

export const proseOf = ({ card }: TopicCard): string =>
  [...card.authored, ...card.source].map(({ body }) => body).join("\n");

export function termVectorsOf(cards: readonly TopicCard[]): TermVector[] {
  const counts = cards.map((card) => {
    const stems = stemsOf(`${card.entry.title}\n`.repeat(TITLE_REPEATS) + proseOf(card));
    return countedTerms(stems.filter((stem) => /\p{L}.|.\p{L}/u.test(stem)));
  });
  const cardsPerTerm = countedTerms(counts.flatMap((terms) => [...terms.keys()]));
  const weightOf = (term: string, count: number): number =>
    (1 + Math.log(count)) * Math.log(1 + cards.length / (cardsPerTerm.get(term) ?? 1));
  // A term that no other card has cannot link this card to another, so it is not kept.
  const isShared = ([term]: [string, number]): boolean => (cardsPerTerm.get(term) ?? 0) > 1;
  return counts.map((terms) => {
    const weights = [...terms].map(([term, count]): [string, number] => [term, weightOf(term, count)]);
    const length = Math.sqrt(weights.reduce((sum, [, weight]) => sum + weight ** 2, 0));
    const top = weights
      .filter(isShared)
      .sort((first, second) => second[1] - first[1])
      .slice(0, TERMS_MAX);
    return new Map(top.map(([term, weight]) => [term, weight / length]));
  });
}

/** For each vector, the index of the most similar other vector, or undefined if none is similar enough. */
export function nearestOf(vectors: readonly TermVector[]): (number | undefined)[] {
  const postings = postingsOf(vectors);
  // These accumulators are reused for every vector, because a new Map for each is far slower.
  const [cosines, sharedTerms] = [new Float64Array(vectors.length), new Uint16Array(vectors.length)];
  const nearest = vectors.map((vector, own) => {
    const sharingATerm: number[] = [];
    for (const [term, weight] of vector) {
      const others = postings.get(term) ?? [];
      for (const { index, weight: theirs } of others.length > CARDS_PER_TERM_MAX ? [] : others) {
        if (sharedTerms[index] === 0) sharingATerm.push(index);
        sharedTerms[index] = (sharedTerms[index] ?? 0) + 1;
        cosines[index] = (cosines[index] ?? 0) + weight * theirs;
      }
    }
    let best: { index: number; cosine: number } | undefined;
    for (const index of sharingATerm) {
      const cosine = cosines[index] ?? 0;
      const isAlike = index !== own && (sharedTerms[index] ?? 0) >= SHARED_TERMS_MIN;
      if (isAlike && cosine > (best?.cosine ?? 0)) best = { index, cosine };
      cosines[index] = 0;
      sharedTerms[index] = 0;
    }
    return best;
  });
  return nearest.map((other, own) => {
    const isMutual = other && nearest[other.index]?.index === own;
    return other && other.cosine >= COSINE_MIN[isMutual ? "mutual" : "oneWay"] ? other.index : undefined;
  });
}

/** An inverted index: for each term, the vectors that have it. */
function postingsOf(vectors: readonly TermVector[]): Map<string, { index: number; weight: number }[]> {
  const postings: ReturnType<typeof postingsOf> = new Map();
  for (const [index, vector] of vectors.entries()) {
    for (const [term, weight] of vector) {
      const known = postings.get(term) ?? [];
      known.push({ index, weight });
      postings.set(term, known);
    }
  }
  return postings;
}
