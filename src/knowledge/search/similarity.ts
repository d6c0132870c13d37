// Scores how alike two texts are worded, and ranks failures by that. This is done here and not with pg_trgm,
// which needs an extension and ignores Chinese text on a server with the locale C.
import { wordsOf } from "../../core/search/tokens.ts";

export interface SearchableTexts {
  headline: string;
  signature: string;
  fixText: string | null;
}

/** Below this score, two texts have no more in common than any two error messages do. */
export const SIMILARITY_MIN = 0.45;

/** Gives the `limit` candidates that are worded most like a failure's signature, with their scores. */
export function rankBySimilarity<Candidate extends SearchableTexts>(
  signature: string,
  candidates: readonly Candidate[],
  limit: number,
): (Candidate & { score: number })[] {
  const profileOf = profiler();
  const whole = profileOf(signature);
  const errors = signature.split("\n").map(profileOf);

  function scoreOf(candidate: Candidate): number {
    const likeness = similarity(whole, profileOf(candidate.signature));
    // Each line of a signature is one error. One shared error is worth showing, however many others either
    // side has.
    const closestError = Math.max(
      0,
      ...candidate.signature
        .split("\n")
        .map(profileOf)
        .flatMap((theirs) => errors.map((ours) => similarity(ours, theirs))),
    );
    return Math.max(likeness, (closestError * 2 + likeness) / 3);
  }
  return candidates
    .map((candidate) => ({ ...candidate, score: scoreOf(candidate) }))
    .filter(({ score }) => score >= SIMILARITY_MIN)
    .sort(byScore)
    .slice(0, limit);
}

type Scored = Pick<SearchableTexts, "fixText"> & { score: number };

/** The best first. In a tie, one with a fix comes first. */
export function byScore(first: Scored, second: Scored): number {
  return second.score - first.score || Number(second.fixText !== null) - Number(first.fixText !== null);
}

interface Profile {
  words: Set<string>;
  trigrams: Set<string>;
}

/**
 * Gives a function that splits a text into words and trigrams. It caches results, because the candidates of
 * one search share most of their words and many of their lines.
 */
export function profiler(): (text: string) => Profile {
  const trigramsOfWord = memoise(trigramsOf);
  return memoise((text) => {
    const words = new Set(wordsOf(text));
    const trigrams = new Set<string>();
    for (const word of words) for (const trigram of trigramsOfWord(word)) trigrams.add(trigram);
    return { words, trigrams };
  });
}

export function memoise<Value>(compute: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    const value = known.get(text) ?? compute(text);
    known.set(text, value);
    return value;
  };
}

export function trigramsOf(word: string): string[] {
  const padded = `  ${word} `;
  return Array.from({ length: padded.length - 2 }, (_, index) => padded.slice(index, index + 3));
}

export function similarity(first: Profile, second: Profile): number {
  return (jaccard(first.words, second.words) + jaccard(first.trigrams, second.trigrams)) / 2;
}

export function jaccard(first: ReadonlySet<string>, second: ReadonlySet<string>): number {
  let shared = 0;
  for (const item of first) if (second.has(item)) shared++;
  return shared === 0 ? 0 : shared / (first.size + second.size - shared);
}
