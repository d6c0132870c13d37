// Ranks texts for a question by Okapi BM25. A text must also hold enough of the question's words to be an
// answer at all.
import type { Question } from "./question.ts";

/** The texts that have one term. */
export interface Postings {
  /** How many texts have the term. */
  count: number;
  visit(each: (text: number, occurrences: number, length: number) => void): void;
}

export interface Collection {
  /** Texts are known by number, and all numbers are below this one. Deleted texts leave gaps. */
  numbers: number;
  texts: number;
  totalLength: number;
  postings: ReadonlyMap<string, Postings>;
}

export interface RankedText {
  text: number;
  score: number;
  /** The share of the question that the text holds, from 0 to 1. Rare words count more. */
  coverage: number;
}

/** BM25's k1 and b, at their usual values. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;
/**
 * The coverage that a text needs. It falls as the question gets longer, since more of it is then the asker's
 * own wording.
 */
const COVERAGE_MIN = { short: 0.5, shortWords: 3, long: 0.35, longWords: 9 };

/** The best texts first. One that holds too little of the question is left out, however it would rank. */
export function rank(question: Question, collection: Collection, limit: number): RankedText[] {
  const { numbers, texts, totalLength, postings } = collection;
  const frequency = (term: string): number => postings.get(term)?.count ?? 0;
  const [scores, covered] = [new Float64Array(numbers), new Float64Array(numbers)];
  const meanLength = totalLength / texts;
  let [words, whole] = [0, 0];

  for (const [term, share] of question.shares(frequency)) {
    const count = Math.max(1, frequency(term));
    const rarity = Math.log(1 + (texts - count + 0.5) / (count + 0.5));
    // In a small collection rarity says little, so every word counts for something.
    const weight = share * (1 + rarity);
    words += share;
    whole += weight;
    postings.get(term)?.visit((text, occurrences, length) => {
      const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / meanLength);
      scores[text] =
        (scores[text] ?? 0) + (rarity * occurrences * (SATURATION + 1)) / (occurrences + damping);
      covered[text] = (covered[text] ?? 0) + weight;
    });
  }
  return best(scores, covered, whole, whole * coverageMin(words), limit);
}

function coverageMin(words: number): number {
  const { short, shortWords, long, longWords } = COVERAGE_MIN;
  const way = Math.min(1, Math.max(0, (words - shortWords) / (longWords - shortWords)));
  // The 1e-9 turns away a text that has exactly half, as with one of two equally rare words.
  return short + (long - short) * way + 1e-9;
}

/** The `limit` highest scores among the texts that cover more than `bar`, without sorting them all. */
function best(
  scores: Float64Array,
  covered: Float64Array,
  whole: number,
  bar: number,
  limit: number,
): RankedText[] {
  let found: RankedText[] = [];
  let floor = 0;
  const top = (): RankedText[] => found.sort((first, second) => second.score - first.score).slice(0, limit);
  for (let text = 0; text < scores.length; text++) {
    const [score = 0, weight = 0] = [scores[text], covered[text]];
    if (weight <= bar || score <= floor) continue;
    found.push({ text, score, coverage: Math.min(1, weight / whole) });
    if (found.length < 2 * limit) continue;
    found = top();
    floor = found.at(-1)?.score ?? 0;
  }
  return top();
}

export function countedTerms(terms: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}
