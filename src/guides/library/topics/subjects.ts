// Finds the subjects that several cards are about. That two cards are alike does not make a topic: it needs a
// word that somebody chose for a title, that each of its cards dwells on, and that they use in one sense.
import { countedTerms } from "../../../core/search/bm25.ts";
import { stemsOf } from "../../../core/search/stems.ts";
import { describeCards, type KeyTerm, type KeyTerms, sumOf } from "./key-terms.ts";
import { nameFor, titleWordsOf } from "./naming.ts";
import { plainTitleOf, type TopicCard } from "./statements.ts";

/** A card that is about a subject. `rank` and `weight` are the subject's among the card's key terms. */
interface Member<Card> extends KeyTerm {
  card: Card;
  terms: KeyTerms;
  isInTitle: boolean;
  cohesionMin: number;
}

/**
 * The ways in which a card can be about a subject, from the strongest evidence to the weakest. The subject
 * must be in more than `sentenceShare` of its sentences, and `cohesion` is the least cosine between its other
 * key terms and those of the rest of the group.
 */
const NEEDED = {
  /** The subject is in its title, and among its first `ranks` key terms. */
  inTitle: { ranks: 10, sentenceShare: 0, cohesion: 0.08 },
  inText: { ranks: 3, sentenceShare: 0.15, cohesion: 0.12 },
  /** A note of so few sentences has most words only once, so their ranks say little. */
  inNote: { sentences: 10, sentenceShare: 0, cohesion: 0.3 },
};
/** A group needs one card that has the subject in its title, and among this many of its first key terms. */
const LEADING_RANKS = 2;

function neededBy(isInTitle: boolean, sentences: number, rank: number) {
  const needed = isInTitle ? NEEDED.inTitle : NEEDED.inText;
  if (rank < needed.ranks) return needed;
  return sentences <= NEEDED.inNote.sentences ? NEEDED.inNote : undefined;
}

/** Puts each card in at most one group. The subjects that weigh most in their cards choose first. */
export function groupBySubject<Card extends TopicCard>(
  cards: readonly Card[],
): { name: string; members: Member<Card>[] }[] {
  const strengthOf = (members: readonly Member<Card>[]): number =>
    sumOf(members.map(({ weight, isInTitle }) => weight * (isInTitle ? 2 : 1))) / members.length;
  const subjects = membersBySubject(cards)
    .map(([subject, members]) => ({ subject, members, strength: strengthOf(members) }))
    .sort((first, second) => second.strength - first.strength);

  const taken = new Set<Card>();
  return subjects.flatMap(({ subject, members: all }) => {
    const free = all.filter(({ card }) => !taken.has(card));
    // A card may pass the first time only by its likeness to one that does not.
    const members = cohesive(subject, cohesive(subject, free));
    const isLed = members.some(({ isInTitle, rank }) => isInTitle && rank < LEADING_RANKS);
    if (members.length < 2 || !isLed) return [];
    const grouped = members.map(({ card }) => card);
    for (const card of grouped) taken.add(card);
    return { name: nameFor(subject, grouped), members };
  });
}

function membersBySubject<Card extends TopicCard>(cards: readonly Card[]): [string, Member<Card>[]][] {
  const titles = cards.map((card) => titleWordsOf(plainTitleOf(card)));
  const titlesWith = countedTerms(titles.flatMap((words) => [...words.keys()]));
  const bySubject = new Map([...titlesWith.keys()].map((term): [string, Member<Card>[]] => [term, []]));
  for (const [index, { card, sentences, terms }] of describeCards(cards).entries()) {
    const stems = sentences.map(stemsOf);
    for (const [term, keyTerm] of terms) {
      const isInTitle = titles[index]?.has(term) ?? false;
      const needed = neededBy(isInTitle, sentences.length, keyTerm.rank);
      if (!bySubject.has(term) || !needed) continue;
      if (
        stems.filter((sentence) => sentence.includes(term)).length >
        needed.sentenceShare * sentences.length
      )
        bySubject.get(term)?.push({ ...keyTerm, card, terms, isInTitle, cohesionMin: needed.cohesion });
    }
  }
  // If most titles that have a word are not about it, it only names a series, as "Guide" or a product does.
  const isSubject = (term: string, members: readonly Member<Card>[]): boolean =>
    2 * members.filter(({ isInTitle }) => isInTitle).length >= (titlesWith.get(term) ?? 0);
  return [...bySubject].filter(([term, members]) => isSubject(term, members));
}

/**
 * Leaves out the cards that share little with the others but the word, such as one on a swimming pool among
 * some on connection pools. Each is compared with the sum of the others, which takes linear time.
 */
function cohesive<Card>(subject: string, members: readonly Member<Card>[]): Member<Card>[] {
  const sum = new Map<string, number>();
  for (const { terms } of members)
    for (const [term, { weight }] of terms) sum.set(term, (sum.get(term) ?? 0) + weight);
  sum.delete(subject);
  const squares = sumOf([...sum.values()].map((weight) => weight ** 2));
  return members.filter(({ terms, cohesionMin }) => {
    let [product, othersSquares] = [0, squares];
    for (const [term, { weight }] of terms) {
      const all = sum.get(term);
      if (all === undefined) continue;
      product += weight * (all - weight);
      othersSquares -= all ** 2 - (all - weight) ** 2;
    }
    return product > 0 && product >= cohesionMin * Math.sqrt(othersSquares);
  });
}
