// Measures how similar cards are, by the cosine of their TF-IDF vectors. propose.ts groups cards with it.
import { countedTerms } from "../../../core/search/bm25.ts";
import { stemsOf } from "../../../core/search/stems.ts";
import type { Member } from "./statements.ts";

/**
 * A card's highest-weighted terms, with their TF-IDF weights. The weights are normalised over all of its
 * terms.
 */
export type Profile = ReadonlyMap<string, number>;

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

export const proseOf = ({ card }: Member): string =>
  [...card.written, ...card.source].map(({ body }) => body).join("\n");

export function profilesOf(members: readonly Member[]): Profile[] {
  const counts = members.map((member) => {
    const stems = stemsOf(`${member.entry.title}\n`.repeat(TITLE_REPEATS) + proseOf(member));
    return countedTerms(stems.filter((stem) => /\p{L}.|.\p{L}/u.test(stem)));
  });
  const spread = countedTerms(counts.flatMap((terms) => [...terms.keys()]));
  const weightOf = (term: string, count: number): number =>
    (1 + Math.log(count)) * Math.log(1 + members.length / (spread.get(term) ?? 1));
  // A term that no other card has cannot link this card to another, so it is not kept.
  const isShared = ([term]: [string, number]): boolean => (spread.get(term) ?? 0) > 1;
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
export function nearestOf(profiles: readonly Profile[]): (number | undefined)[] {
  const holders = holdersOf(profiles);
  // These accumulators are reused for every vector, because a new Map for each is far slower.
  const [cosines, sharedTerms] = [new Float64Array(profiles.length), new Uint16Array(profiles.length)];
  const nearest = profiles.map((profile, own) => {
    const met: number[] = [];
    for (const [term, weight] of profile) {
      const others = holders.get(term) ?? [];
      for (const { place, weight: theirs } of others.length > CARDS_PER_TERM_MAX ? [] : others) {
        if (sharedTerms[place] === 0) met.push(place);
        sharedTerms[place] = (sharedTerms[place] ?? 0) + 1;
        cosines[place] = (cosines[place] ?? 0) + weight * theirs;
      }
    }
    let best: { place: number; cosine: number } | undefined;
    for (const place of met) {
      const cosine = cosines[place] ?? 0;
      const isAlike = place !== own && (sharedTerms[place] ?? 0) >= SHARED_TERMS_MIN;
      if (isAlike && cosine > (best?.cosine ?? 0)) best = { place, cosine };
      cosines[place] = 0;
      sharedTerms[place] = 0;
    }
    return best;
  });
  return nearest.map((other, own) => {
    const isMutual = other && nearest[other.place]?.place === own;
    return other && other.cosine >= COSINE_MIN[isMutual ? "mutual" : "oneWay"] ? other.place : undefined;
  });
}

/** An inverted index: for each term, the vectors that have it. */
function holdersOf(profiles: readonly Profile[]): Map<string, { place: number; weight: number }[]> {
  const holders: ReturnType<typeof holdersOf> = new Map();
  for (const [place, profile] of profiles.entries()) {
    for (const [term, weight] of profile) {
      const known = holders.get(term) ?? [];
      known.push({ place, weight });
      holders.set(term, known);
    }
  }
  return holders;
}
