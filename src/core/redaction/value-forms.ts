// Judges by its characters alone whether a value is a path, words, or something that a machine generated.

import { GENERATED_CHARS_MIN } from "./limits.ts";
import { isPlaceholder } from "./placeholders.ts";

const PATH = /^(?:~|\.{1,2})\/|^\/[a-z.]+\/|^\/(?:Users|Library)\/|^\$\{?(?:HOME|PWD)\}?\/|^[A-Z]:\\/;
/** A word or an identifier made of words (`total`, `dbHost`, `DB_HOST`), or text in a non-Latin script. */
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
 * `looksRandom` scores a value by the mean length of its runs of small letters, capitals or digits, plus this
 * weight times its share of vowels. Random base 62 has runs of 1.7 and one vowel in six, and scores about
 * 2.4. Names have runs of 3 and one vowel in three, and score about 4.3.
 */
const VOWEL_WEIGHT = 4;
const RANDOM_SCORE_MAX = 3.4;

/** The words of an identifier are at least this long on average. */
const NAME_WORD_CHARS_MIN = 3;
/** At least this share of an identifier's characters are vowels. */
const NAME_VOWEL_SHARE_MIN = 0.22;
/** This many letters and digits in a row, with at least one digit, count as generated. */
const LONG_CODE_CHARS_MIN = 20;

export function isPath(value: string): boolean {
  return PATH.test(value);
}

export function isWords(value: string): boolean {
  return WORDS.test(value);
}

/** Whether a value is like `shop-db-2` or `reset_v2`: how people name things, but seldom a password. */
export function isResourceName(value: string): boolean {
  return SPELLED_NAME.test(value);
}

/** True for `hunter2`. False for resource names and placeholders, even if they have digits. */
export function mixesLettersAndDigits(value: string): boolean {
  return DIGIT.test(value) && LETTER.test(value) && !isResourceName(value) && !isPlaceholder(value);
}

export function looksRandom(value: string): boolean {
  const characters = value.replace(NOT_ALPHANUMERIC, "");
  const runs = value.match(RUN_OF_ONE_KIND)?.length ?? 0;
  const vowels = value.match(VOWEL)?.length ?? 0;
  const score = characters.length / runs + (VOWEL_WEIGHT * vowels) / characters.length;
  return score <= RANDOM_SCORE_MAX && !isWords(value);
}

/** Whether a value looks like a generated token: jumbled letters, long hex, or a long code with digits. */
export function looksGenerated(value: string): boolean {
  if (value.length < GENERATED_CHARS_MIN || isPath(value)) return false;
  const parts = value.split(NOT_ALPHANUMERIC);
  if (parts.some(isJumbled)) return true;
  if (isWords(value)) return false;
  const isLongCode = (part: string) => part.length >= LONG_CODE_CHARS_MIN && DIGIT.test(part);
  return LONG_HEX.test(value.replaceAll("-", "")) || looksRandom(value) || parts.some(isLongCode);
}

/**
 * Whether letters of both cases form no identifier. A short random string can have long words, enough vowels
 * or no digit before a small letter by chance, but seldom all three.
 */
function isJumbled(word: string): boolean {
  if (word.length < GENERATED_CHARS_MIN || !BOTH_CASES.test(word)) return false;
  const words = word.match(WORD_IN_NAME)?.length ?? 1;
  const vowels = word.match(VOWEL)?.length ?? 0;
  const readsAsName =
    word.length / words >= NAME_WORD_CHARS_MIN && vowels / word.length >= NAME_VOWEL_SHARE_MIN;
  return !readsAsName || DIGIT_BEFORE_SMALL_LETTER.test(word);
}
