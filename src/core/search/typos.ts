// Finds what a searcher meant by a word that no searched text has. It lists every word that is one slip away,
// and asks which of those the texts have. So any index that can look up a word forgives typos, and needs no
// second index for it.
import { isStopWord } from "./stems.ts";
import { isFiller, partsOf, piecesOf, termsOf } from "./tokens.ts";

/** How many of the searched texts have a word, or two neighbouring words with a space between them. */
export type WordFrequency = (word: string) => number;

/** For each misspelt word of a query, in lower case, the words that may be meant. The commonest is first. */
export type Corrections = ReadonlyMap<string, readonly string[]>;

export type Typo = [typed: string, meant: string];

/**
 * A correction is only a guess. So a text must hold this much of the corrected query, and its score is scaled
 * by `credit`, which puts it after a text that has the words as they were typed.
 */
export const CORRECTED = { coverageMin: 0.75, credit: 0.8 };

export const creditFor = (typos: readonly Typo[]): number => (typos.length > 0 ? CORRECTED.credit : 1);

/** A query with more unknown words than this is about something else, and not misspelt. */
const UNKNOWN_WORDS_MAX = 3;
const CORRECTIONS_PER_WORD_MAX = 6;
/** Most strings of two letters are one slip from some word, so one counts only beside other words. */
const WORD_CHARS = { min: 2, aloneMin: 3, max: 40 };

const ALPHABETS = [
  "abcdefghijklmnopqrstuvwxyz",
  "абвгдеёжзийклмнопрстуфхцчшщъыьэюяєіїґ",
  "αβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώ",
].map((alphabet) => [...alphabet]);
const JOINTS = [..." -_./"];

const digitsOf = (word: string): string => word.replace(/\D/g, "");

/**
 * Every string that differs from `word` by one character that was left out, added, mistyped or swapped with
 * the next. Numbers are never changed, since TS2304 is another error than TS2307 and no typo of it.
 */
export function oneSlipFrom(word: string): string[] {
  const letters = ALPHABETS.filter((alphabet) => alphabet.some((letter) => word.includes(letter))).flat();
  if (letters.length === 0) return [];
  const variants = new Set<string>();
  for (let at = 0; at <= word.length; at++) {
    const [before, here, after] = [word.slice(0, at), word.charAt(at), word.slice(at + 1)];
    variants.add(before + after).add(before + after.charAt(0) + here + after.slice(1));
    for (const typed of at === 0 || at === word.length ? letters : [...letters, ...JOINTS])
      variants.add(before + typed + here + after).add(before + typed + after);
  }
  variants.delete(word);
  // A single digit among letters may be a slip itself, as in "m0dule".
  const numbers = [digitsOf(word), ...(/^\D+\d\D+$/.test(word) ? [""] : [])];
  return [...variants].filter((variant) => numbers.includes(digitsOf(variant)));
}

/**
 * The words of a query that `frequency` does not know, each with all that it might stand for. An everyday word
 * such as "then" is never taken for a typo.
 */
export function guessesFor(query: string, frequency: WordFrequency): Map<string, string[]> {
  const words = [...piecesOf(query)].flatMap(({ text, isRun }) => (isRun ? [] : text.toLowerCase()));
  const isKnown = (word: string): boolean => {
    const parts = partsOf(word).filter((part) => part !== word);
    return (
      isFiller(word) ||
      isStopWord(word) ||
      frequency(word) > 0 ||
      (parts.length > 1 && parts.every(frequency))
    );
  };
  const unknown = new Set(words.filter((word) => !isKnown(word)));
  const guesses = new Map<string, string[]>();
  if (unknown.size > UNKNOWN_WORDS_MAX) return guesses;
  const add = (word: string, more: string[]) => guesses.set(word, [...(guesses.get(word) ?? []), ...more]);
  const charsMin = words.length > 1 ? WORD_CHARS.min : WORD_CHARS.aloneMin;
  for (const word of unknown)
    if (word.length >= charsMin && word.length <= WORD_CHARS.max) add(word, oneSlipFrom(word));
  // A stray space makes two words of one, and both then stand for the whole.
  for (const [index, second] of words.slice(1).entries()) {
    const halves = [words[index] ?? "", second];
    if (halves.some((half) => unknown.has(half))) for (const half of halves) add(half, [halves.join("")]);
  }
  return guesses;
}

/** Keeps the guesses that some text has. */
export function correctionsAmong(guesses: Corrections, frequency: WordFrequency): Corrections {
  const known = [...guesses].map(([typed, words]): [string, string[]] => [
    typed,
    words
      .filter(frequency)
      .sort((first, second) => frequency(second) - frequency(first) || second.length - first.length)
      .slice(0, CORRECTIONS_PER_WORD_MAX),
  ]);
  return new Map(known.filter(([, words]) => words.length > 0));
}

export function correctionsOf(query: string, frequency: WordFrequency): Corrections {
  return correctionsAmong(guessesFor(query, frequency), frequency);
}

export interface CorrectedQuery {
  text: string;
  typos: Typo[];
}

/** The query with its typos corrected, once for each word that may be meant. The likeliest is first. */
export function correctedQueries(query: string, corrections: Corrections): CorrectedQuery[] {
  const count = Math.max(0, ...[...corrections.values()].map(({ length }) => length));
  return Array.from({ length: count }, (_, choice) => {
    const chosen = new Map(
      [...corrections].map(([typed, words]) => [typed, words[choice] ?? words[0] ?? typed]),
    );
    const words = [...piecesOf(query)].map(({ text }) => chosen.get(text.toLowerCase()) ?? text);
    return { text: words.filter((word, index) => word !== words[index - 1]).join(" "), typos: [...chosen] };
  });
}

/** The frequency of words in texts that have no index. It tells only whether a word is there at all. */
export function wordsPresentIn(texts: readonly string[]): WordFrequency {
  const all = texts.join("\n");
  const terms = new Set([...new Set(all.split(/\s+/))].flatMap((chunk) => [...termsOf(chunk)]));
  let plain: string | undefined;
  return (word) => {
    if (!word.includes(" ")) return Number(terms.has(word));
    if (!word.split(" ").every((half) => terms.has(half))) return 0;
    plain ??= all.toLowerCase();
    return Number(plain.includes(word));
  };
}

/** A sentence for a match's reason, with a space before it. It is empty without typos. */
export function describeTypos(typos: readonly Typo[] = []): string {
  const meant = [...new Set(typos.map(([, word]) => word))].map((word) => {
    const typed = [...new Set(typos.filter((typo) => typo[1] === word).map(([half]) => half))];
    return ` "${typed.join(" ")}" was read as "${word}".`;
  });
  return meant.join("");
}
