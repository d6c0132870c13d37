// The second step of a search: it scores the candidates that the index found. This is done here and not with
// pg_trgm, which needs an extension and ignores Chinese text on a server with the locale C.
import { keywordsOf, partsOf, termsOf, wordsOf } from "../../core/search/tokens.ts";

export interface SearchQuery {
  /** Whether `text` is a failure's signature or a person's words. */
  kind: "failure" | "words";
  text: string;
}

export interface SearchableTexts {
  headline: string;
  signature: string;
  fixText: string | null;
}

/** How many failures contain each token. */
export type TokenCounts = ReadonlyMap<string, number>;

/** Below these scores, two texts have no more in common than any two error messages do. */
const SIMILARITY_MIN = 0.45;
const COVERAGE_MIN = 0.5;
/**
 * The weight of a query word that no failure contains. Its absence counts less than the presence of a rare
 * word.
 */
const UNKNOWN_WORD_WEIGHT = 0.6;
/** How much a compound word counts if the text contains all of its parts but not the word itself. */
const PARTS_CREDIT = 0.9;
const TYPO_SIMILARITY_MIN = 0.45;
/**
 * The share of the score that comes from containing the query's words. The rest comes from overall
 * similarity.
 */
const COVERAGE_WEIGHT = 0.7;

/**
 * Gives a function that scores a candidate from 0 to 1. A candidate that is too different to show scores 0.
 */
function scorer(
  { kind, text }: SearchQuery,
  counts: TokenCounts | undefined,
): (candidate: SearchableTexts) => number {
  const profileOf = profiler();
  const whole = profileOf(text);
  const errors = kind === "failure" ? text.split("\n").map(profileOf) : [];
  const weightOf = (entries: number | undefined): number =>
    entries ? 1 / Math.log2(1 + entries) : UNKNOWN_WORD_WEIGHT;
  const terms = new Map(
    (kind === "words" ? keywordsOf(text) : []).map((word) => [word, weightOf(counts?.get(word))]),
  );

  return ({ headline, signature, fixText }) => {
    const likeness = Math.max(
      similarity(whole, profileOf(signature)),
      kind === "words" ? similarity(whole, profileOf(headline)) : 0,
    );
    // Each line of a signature is one error. One shared error is worth showing, however many others either
    // side has.
    const closestError = Math.max(
      0,
      ...signature
        .split("\n")
        .map(profileOf)
        .flatMap((theirs) => errors.map((ours) => similarity(ours, theirs))),
    );
    const alike = Math.max(likeness, (closestError * 2 + likeness) / 3);
    const covered =
      terms.size === 0 ? 0 : coverage(terms, termsOf(`${headline}\n${signature}`), termsOf(fixText ?? ""));
    return Math.max(
      alike >= SIMILARITY_MIN ? alike : 0,
      covered >= COVERAGE_MIN ? COVERAGE_WEIGHT * covered + (1 - COVERAGE_WEIGHT) * likeness : 0,
    );
  };
}

/** Gives the `limit` best candidates with their scores. In a tie, one with a fix comes first. */
export function rankBySimilarity<Candidate extends SearchableTexts>(
  query: SearchQuery,
  candidates: readonly Candidate[],
  limit: number,
  counts?: TokenCounts,
): (Candidate & { score: number })[] {
  const score = scorer(query, counts);
  return candidates
    .map((candidate) => ({ ...candidate, score: score(candidate) }))
    .filter((candidate) => candidate.score > 0)
    .sort((a, b) => b.score - a.score || Number(b.fixText !== null) - Number(a.fixText !== null))
    .slice(0, limit);
}

interface Profile {
  words: Set<string>;
  trigrams: Set<string>;
}

/**
 * Gives a function that splits a text into words and trigrams. It caches results, because the candidates of
 * one search share most of their words and many of their lines.
 */
function profiler(): (text: string) => Profile {
  const trigramsOfWord = memoise(trigramsOf);
  return memoise((text) => {
    const words = new Set(wordsOf(text));
    const trigrams = new Set<string>();
    for (const word of words) for (const trigram of trigramsOfWord(word)) trigrams.add(trigram);
    return { words, trigrams };
  });
}

function memoise<Value>(compute: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    const value = known.get(text) ?? compute(text);
    known.set(text, value);
    return value;
  };
}

function trigramsOf(word: string): string[] {
  const padded = `  ${word} `;
  return Array.from({ length: padded.length - 2 }, (_, index) => padded.slice(index, index + 3));
}

function similarity(first: Profile, second: Profile): number {
  return (jaccard(first.words, second.words) + jaccard(first.trigrams, second.trigrams)) / 2;
}

export function jaccard(first: ReadonlySet<string>, second: ReadonlySet<string>): number {
  let shared = 0;
  for (const item of first) if (second.has(item)) shared++;
  return shared === 0 ? 0 : shared / (first.size + second.size - shared);
}

/**
 * The weighted share of the `wanted` words that occur in `places`. A misspelt word counts in part, by trigram
 * similarity.
 */
function coverage(wanted: ReadonlyMap<string, number>, ...places: ReadonlySet<string>[]): number {
  const credit = (word: string): number => {
    const isThere = (term: string): boolean => places.some((terms) => terms.has(term));
    if (isThere(word)) return 1;
    const parts = partsOf(word).filter((part) => part !== word);
    if (parts.length > 1 && parts.every(isThere)) return PARTS_CREDIT;
    const trigrams = new Set(trigramsOf(word));
    const nearest = Math.max(
      0,
      ...places.flatMap((terms) => [...terms].map((term) => jaccard(trigrams, new Set(trigramsOf(term))))),
    );
    return nearest >= TYPO_SIMILARITY_MIN ? nearest : 0;
  };
  const total = (share: (word: string) => number): number =>
    [...wanted].reduce((sum, [word, weight]) => sum + weight * share(word), 0);
  return total(credit) / total(() => 1);
}
