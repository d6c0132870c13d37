// Finds what each card is about: the terms that its prose uses far more often than the other cards do.
import { countedTerms } from "../../../core/search/bm25.ts";
import { stemsOf } from "../../../core/search/stems.ts";
import { plainTitleOf, proseOf, type TopicCard } from "./statements.ts";

export interface KeyTerm {
  /** 0 for the card's most telling term. */
  rank: number;
  /** The squares of a card's weights add up to 1, however long the card is. */
  weight: number;
}

export type KeyTerms = ReadonlyMap<string, KeyTerm>;

export interface DescribedCard<Card> {
  card: Card;
  /** Its prose, without boilerplate. */
  sentences: string[];
  terms: KeyTerms;
}

const KEY_TERMS_MAX = 60;
/**
 * The cards are measured against each other and this many unrelated words. Without those, a library of three
 * notes on one subject would take that subject for a common word.
 */
const UNRELATED_WORDS = 2000;
/** A sentence that more cards have is boilerplate, such as a licence or the text of a common option. */
const CARDS_PER_SENTENCE_MAX = 2;

export function describeCards<Card extends TopicCard>(cards: readonly Card[]): DescribedCard<Card>[] {
  const prose = cards.map(proseOf);
  const cardsPerSentence = countedTerms(prose.flatMap((sentences) => [...new Set(sentences)]));
  const isOwn = (sentence: string): boolean =>
    (cardsPerSentence.get(sentence) ?? 0) <= CARDS_PER_SENTENCE_MAX;
  const counts = cards.map((card, index) => {
    const sentences = prose[index]?.filter(isOwn) ?? [];
    const stems = stemsOf([plainTitleOf(card), ...sentences].join("\n"));
    return { card, sentences, terms: countedTerms(stems.filter((stem) => /\p{L}.|.\p{L}/u.test(stem))) };
  });
  const inAll = new Map<string, number>();
  for (const { terms } of counts)
    for (const [term, count] of terms) inAll.set(term, (inAll.get(term) ?? 0) + count);
  const allWords = sumOf(inAll.values()) + UNRELATED_WORDS;

  return counts.map(({ card, sentences, terms }) => {
    const words = sumOf(terms.values());
    // A term's share of the Kullback-Leibler divergence between the card and the library.
    const scoreOf = (term: string, count: number): number =>
      count * Math.log(count / words / ((inAll.get(term) ?? count) / allWords));
    const top = [...terms]
      .map(([term, count]) => ({
        term,
        score: scoreOf(term, count),
        isShared: count < (inAll.get(term) ?? 0),
      }))
      .sort((first, second) => second.score - first.score)
      .map((scored, rank) => ({ ...scored, rank }))
      // A term that no other card has cannot link this card to another.
      .filter(({ score, isShared }) => score > 0 && isShared)
      .slice(0, KEY_TERMS_MAX);
    const total = sumOf(top.map(({ score }) => score));
    return {
      card,
      sentences,
      terms: new Map(top.map(({ term, score, rank }) => [term, { rank, weight: Math.sqrt(score / total) }])),
    };
  });
}

export function sumOf(numbers: Iterable<number>): number {
  let sum = 0;
  for (const number of numbers) sum += number;
  return sum;
}
