// Splits text into words, for every search by words: of failures, pitfalls, playbooks and the library.
import { anyScript } from "../text/any-script.ts";

/** Chinese and Japanese put no spaces between words, so every two neighbouring characters count as one. */
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー";
const LETTER = String.raw`[[\p{L}\p{M}\p{N}_]--[${UNSPACED}]]`;
/** `left-pad`, `src/app.ts` and `1.2.3` are one word each. Their parts are tokens too. */
const WORD = anyScript(String.raw`([${UNSPACED}]+)|${LETTER}+(?:[\-.\/]${LETTER}+)*`, "gv");
const PART_BOUNDARY = anyScript(
  String.raw`[-._/]+|(?<=[\p{Ll}])(?=[\p{Lu}])|(?<=[\p{Lu}])(?=[\p{Lu}][\p{Ll}])`,
);
/** Placeholders that redaction and normalising leave, such as `<secret>`. They are no words. */
const MASK = /<[a-z]+>/g;

const UNSPACED_START = anyScript(`^[${UNSPACED}]`);
const FILLERS = new Set(
  (
    "a an the of to in on at for from with and or is are was be it this that i my we do does did how why what when " +
    "fix fail fails failed failing error errors"
  ).split(" "),
);

const WORD_CHARS_MAX = 80;
const WORDS_MAX = 120;

/** A word, or a run of characters in a script without spaces. */
export interface TextRun {
  text: string;
  isRun: boolean;
}

export function* piecesOf(text: string): Generator<TextRun> {
  for (const [word, run] of text.normalize("NFKC").replace(MASK, " ").matchAll(WORD(text))) {
    const isLong = !run && word.length > WORD_CHARS_MAX;
    yield { text: isLong ? [...word].slice(0, WORD_CHARS_MAX).join("") : word, isRun: run !== undefined };
  }
}

function writtenWords(text: string): string[] {
  const words: string[] = [];
  for (const { text: word, isRun } of piecesOf(text)) {
    words.push(...(isRun ? pairsOf([...word.slice(0, WORDS_MAX)], "") : [word]));
    if (words.length >= WORDS_MAX) break;
  }
  return words.slice(0, WORDS_MAX);
}

/** Each two neighbouring items, joined. A single item is returned by itself. */
export function pairsOf(items: readonly string[], joint: string): string[] {
  return items.length === 1
    ? [...items]
    : items.slice(1).map((item, index) => `${items[index]}${joint}${item}`);
}

/** A text's first `WORDS_MAX` words, in lower case and in order. */
export function wordsOf(text: string): string[] {
  return writtenWords(text).map((word) => word.toLowerCase());
}

/** What a word is made of: a path's names, the parts of camel and snake case, or single characters. */
export function partsOf(word: string): string[] {
  if (UNSPACED_START(word).test(word)) return [...word];
  return [...word.split("/"), ...word.split(PART_BOUNDARY(word))]
    .filter((part) => part.length > 1)
    .map((part) => part.toLowerCase());
}

/** A text's words and their parts, each once. */
export function termsOf(text: string): Set<string> {
  return new Set(writtenWords(text).flatMap((word) => [word.toLowerCase(), ...partsOf(word)]));
}

export const isFiller = (word: string): boolean => FILLERS.has(word);

/** A question's words without fillers such as "how" and "error". A lone word is never a filler. */
export function keywordsOf(text: string): string[] {
  const words = [...new Set(wordsOf(text))];
  return words.length === 1 ? words : words.filter((word) => !isFiller(word));
}

/** The terms, and each two neighbouring words, which are rare even where both are common. */
export function tokensOf(text: string): Set<string> {
  return new Set([...termsOf(text), ...pairsOf(wordsOf(text), " ")]);
}
