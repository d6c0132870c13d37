// Scores texts for a person's words. A query is read in two ways: as it was typed, and with its typos
// corrected. A correction is only a guess, so that reading must fit a text much better to count.
import { keywordsOf, partsOf, termsOf } from "../../core/search/tokens.ts";
import { CORRECTED, type Corrections, describeTypos, type Typo } from "../../core/search/typos.ts";
import { plural } from "../../core/text/text.ts";
import {
  byScore,
  jaccard,
  memoise,
  profiler,
  type SearchableTexts,
  SIMILARITY_MIN,
  similarity,
  trigramsOf,
} from "./similarity.ts";

export interface QueryWord {
  typed: string;
  weight: number;
  /** The ways in which a text can have the word. It needs all the terms of one of them. */
  forms: { terms: string[]; credit: number; meant?: string }[];
}

export interface WordScore {
  /** From 0 to 1. A text that is too different to show scores 0. */
  score: number;
  hasEveryWord: boolean;
  typos?: Typo[];
}

/** The weighted share of the words, as they were typed, that a text must have. */
export const COVERAGE_MIN = 0.5;
/**
 * The weight of a query word that no failure contains. Its absence counts less than the presence of a rare
 * word.
 */
const UNKNOWN_WORD_WEIGHT = 0.6;
/** How much a compound word counts if the text contains all of its parts but not the word itself. */
const PARTS_CREDIT = 0.9;
/** The trigram overlap from which a word counts in part for another form of it, such as its plural. */
const WORD_SIMILARITY_MIN = 0.45;
/**
 * The share of the score that comes from containing the query's words. The rest comes from overall
 * similarity.
 */
const COVERAGE_WEIGHT = 0.7;

export const totalWeight = (words: readonly QueryWord[]): number =>
  words.reduce((sum, { weight }) => sum + weight, 0);

function termsIn({ headline, signature, fixText }: SearchableTexts): Set<string> {
  return new Set([...new Set([headline, signature, fixText ?? ""])].flatMap((text) => [...termsOf(text)]));
}

const formIn = (terms: ReadonlySet<string>, { forms }: QueryWord) =>
  forms.find((form) => form.terms.every((term) => terms.has(term)));

export class WordQuery {
  readonly typed: QueryWord[];
  /** The same as `typed` if there is nothing to correct. */
  readonly corrected: QueryWord[];
  readonly #text: string;
  readonly #profileOf = profiler();
  readonly #trigramsOf = memoise((word) => new Set(trigramsOf(word)));

  /** `counts` says how many texts have a word, so that rare words weigh more. Without it all weigh the same. */
  constructor(text: string, corrections: Corrections, counts?: ReadonlyMap<string, number>) {
    const weightOf = (...words: string[]): number => {
      const texts = words.reduce((sum, word) => sum + (counts?.get(word) ?? 0), 0);
      return texts > 0 ? 1 / Math.log2(1 + texts) : UNKNOWN_WORD_WEIGHT;
    };
    this.#text = text;
    this.typed = keywordsOf(text).map((typed) => {
      const parts = partsOf(typed).filter((part) => part !== typed);
      const byParts = parts.length > 1 ? [{ terms: parts, credit: PARTS_CREDIT }] : [];
      return { typed, weight: weightOf(typed), forms: [{ terms: [typed], credit: 1 }, ...byParts] };
    });
    this.corrected = this.typed.map(({ typed, forms }) => {
      const words = corrections.get(typed) ?? [];
      const guessed = words.map((meant) => ({ terms: meant.split(" "), credit: 1, meant }));
      return { typed, weight: weightOf(typed, ...words), forms: [...forms, ...guessed] };
    });
  }

  /** The candidates that match, with their scores. Those with every word come first, and the best of each. */
  rank<Candidate extends SearchableTexts>(candidates: readonly Candidate[]): (Candidate & WordScore)[] {
    return candidates
      .map((candidate) => ({ ...candidate, ...this.score(candidate) }))
      .filter(({ score }) => score > 0)
      .sort(
        (first, second) => Number(second.hasEveryWord) - Number(first.hasEveryWord) || byScore(first, second),
      );
  }

  score(texts: SearchableTexts): WordScore {
    const terms = termsIn(texts);
    const forms = this.corrected.map((word) => formIn(terms, word));
    const typos = this.corrected.flatMap(({ typed }, index): Typo[] => {
      const meant = forms[index]?.meant;
      return meant ? [[typed, meant]] : [];
    });
    const hasEveryWord = forms.length > 0 && forms.every(Boolean);
    const likeness = this.#likeness(texts);
    const scoreFor = (covered: number, min: number): number =>
      covered >= min ? COVERAGE_WEIGHT * covered + (1 - COVERAGE_WEIGHT) * likeness : 0;

    const asTyped = Math.max(
      likeness >= SIMILARITY_MIN ? likeness : 0,
      scoreFor(
        coverage(this.typed, (word) => formIn(terms, word)?.credit ?? this.#nearest(terms, word)),
        COVERAGE_MIN,
      ),
    );
    const covered = coverage(this.corrected, (word) => formIn(terms, word)?.credit ?? 0);
    const asCorrected = typos.length > 0 ? CORRECTED.credit * scoreFor(covered, CORRECTED.coverageMin) : 0;
    return { score: Math.max(asTyped, asCorrected), hasEveryWord, ...(asCorrected > 0 && { typos }) };
  }

  #likeness({ headline, signature }: SearchableTexts): number {
    const whole = this.#profileOf(this.#text);
    return Math.max(...[headline, signature].map((text) => similarity(whole, this.#profileOf(text))));
  }

  #nearest(terms: ReadonlySet<string>, { typed }: QueryWord): number {
    const trigrams = this.#trigramsOf(typed);
    const nearest = Math.max(0, ...[...terms].map((term) => jaccard(trigrams, this.#trigramsOf(term))));
    return nearest >= WORD_SIMILARITY_MIN ? nearest : 0;
  }
}

function coverage(words: readonly QueryWord[], creditFor: (word: QueryWord) => number): number {
  const covered = words.reduce((sum, word) => sum + word.weight * creditFor(word), 0);
  return covered === 0 ? 0 : covered / totalWeight(words);
}

/** Counts the words of a query that these texts have, as they were typed or with `typos` corrected. */
export function countWords(query: string, texts: SearchableTexts, typos: readonly Typo[] = []): WordCount {
  const { corrected: words } = new WordQuery(query, new Map(typos.map(([typed, meant]) => [typed, [meant]])));
  const terms = termsIn(texts);
  return { found: words.filter((word) => formIn(terms, word)).length, wanted: words.length, typos };
}

interface WordCount {
  found: number;
  wanted: number;
  typos: readonly Typo[];
}

/** The end of a match's reason, as in "2 of the 3 words searched for." */
export function describeWordCount({ found, wanted, typos }: WordCount): string {
  if (found === 0) return "words like those searched for.";
  return `${found} of the ${plural(wanted, "word")} searched for.${describeTypos(typos)}`;
}
