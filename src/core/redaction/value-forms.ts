import { MACHINE_MADE_CHARS_MIN } from "./limits.ts";
import { isPlaceholder } from "./placeholders.ts";

const PATH = /^(?:~|\.{1,2})\/|^\/[a-z.]+\/|^\/(?:Users|Library)\/|^\$\{?(?:HOME|PWD)\}?\/|^[A-Z]:\\/;
const WORDS = /^(?:[A-Z]?[a-z]+(?:[-_A-Z][a-z]+)*|[A-Z]+(?:_[A-Z]+)*|[^ -~]+)[.:!?]?$/;
const LONG_HEX = /[0-9a-f]{16}/i;
const NOT_ALPHANUMERIC = /[^A-Za-z0-9]/g;
const RUN_OF_ONE_KIND = /[a-z]+|[A-Z]+|\d+/g;
const SPELLED_NAME = /^[a-z]+(?:[-_./](?:[a-z]+|v?\d))+$/;
const LETTER = /[A-Za-z]/;
const DIGIT = /\d/;
const BOTH_CASES = /[a-z]\d{0,9}[A-Z]|[A-Z][A-Z\d]\d{0,9}[a-z]/;
const WORD_IN_NAME = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const DIGIT_BEFORE_SMALL_LETTER = /\d[a-z]/;
const VOWEL = /[aeiou]/gi;

/**
 * Random base 62 changes between small letters, capitals and digits every 1.7 characters and has one
 * vowel in six, which scores about 2.4. Names change every three and have one in three: about 4.3.
 */
const VOWEL_WEIGHT = 4;
const RANDOM_SCORE_MAX = 3.4;

/** The words in a name are at least this long on average, and this much of it is vowels. */
const NAME_WORD_CHARS_MIN = 3;
const NAME_VOWEL_SHARE_MIN = 0.22;
/** A run of this many characters with a digit among them is a code, in whatever case. */
const LONG_CODE_CHARS_MIN = 20;

export function isPath(value: string): boolean {
  return PATH.test(value);
}

export function isWords(value: string): boolean {
  return WORDS.test(value);
}

/** `shop-db-2` or `reset_v2`: what people call things, and seldom choose as a password. */
export function isSpelledName(value: string): boolean {
  return SPELLED_NAME.test(value);
}

/** Letters with digits, as in `hunter2`. */
export function isUnlikeAName(value: string): boolean {
  return DIGIT.test(value) && LETTER.test(value) && !isSpelledName(value) && !isPlaceholder(value);
}

export function looksRandom(value: string): boolean {
  const characters = value.replace(NOT_ALPHANUMERIC, "");
  const runs = value.match(RUN_OF_ONE_KIND)?.length ?? 0;
  const vowels = value.match(VOWEL)?.length ?? 0;
  const score = characters.length / runs + (VOWEL_WEIGHT * vowels) / characters.length;
  return score <= RANDOM_SCORE_MAX && !isWords(value);
}

export function looksMachineMade(value: string): boolean {
  if (value.length < MACHINE_MADE_CHARS_MIN || isPath(value)) return false;
  const parts = value.split(NOT_ALPHANUMERIC);
  if (parts.some(isJumbled)) return true;
  if (isWords(value)) return false;
  const isLongCode = (part: string) => part.length >= LONG_CODE_CHARS_MIN && DIGIT.test(part);
  return LONG_HEX.test(value.replaceAll("-", "")) || looksRandom(value) || parts.some(isLongCode);
}

/** Letters of both cases that make no name. A short random word can have any one trait of a name, but seldom all. */
function isJumbled(word: string): boolean {
  if (word.length < MACHINE_MADE_CHARS_MIN || !BOTH_CASES.test(word)) return false;
  const words = word.match(WORD_IN_NAME)?.length ?? 1;
  const vowels = word.match(VOWEL)?.length ?? 0;
  const readsAsName =
    word.length / words >= NAME_WORD_CHARS_MIN && vowels / word.length >= NAME_VOWEL_SHARE_MIN;
  return !readsAsName || DIGIT_BEFORE_SMALL_LETTER.test(word);
}
