import { MACHINE_MADE_CHARS_MIN, SECRET_CHARS_MIN } from "../limits.ts";
import type { Secrecy } from "./names.ts";

/** A variable, a template or an earlier mask: it says where the secret is, not what. */
const PLACEHOLDER =
  /^(?:\$\{?[A-Z_][A-Z\d_]*\}?$|\$[a-z_]+$|\$[{(]|\{\{|\{\w*\}$|%\w+%$|%[sv]$|<[\w -]+>|\[\w+\]$|[*x.…]+$)/;

/** What stands after a secret's name in messages and in source code, when it is no secret. */
const ORDINARY_WORD =
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|unset|empty|missing|required|optional|invalid|expired|revoked|incorrect|wrong|denied|failed|error|unknown|not|ok|set|str|string|number|int|bool|boolean|any|bytes|text|await|new|include|omit|same-origin|read|write|inherit|bearer|basic|password|token|secret|is|was|has|does|must|should|cannot|can|too|the|this|field|value|unbound|parameter|command|permission)[.!]?$/i;

/** A call, a parameter list, an index or a generic type. Its bracket is not closed in the middle of a word. */
const CALL = /^[&*]?(?:[A-Za-z_]*|(?:\w+(?:\??\.|::|->))+\w+)(?:[([](?!.*[)\]]\w)|<[A-Za-z]+>)/;
/** A chain of properties, from a usual receiver or to a secret's name. */
const PROPERTY =
  /^(?:self|this|process|os|env|config|settings|req|args|opts|options|var|secrets)\.[\w.?!]+$|^[a-z_.?]+\.\w*(?:password|token|secret|key)!?$/i;
const PATH = /^(?:~|\.{1,2})\/|^\/[a-z.]+\/|^\/(?:Users|Library)\/|^[A-Z]:\\/;
const WORDS = /^(?:[A-Z]?[a-z]+(?:[-_A-Z][a-z]+)*|[A-Z]+(?:_[A-Z]+)*|[^ -~]+)[.:!?]?$/;
const NAME_OF_A_SECRET = /^[A-Za-z_]*(?:pass(?:word|wd)?|token|secret|key)$/i;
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

export function isPlaceholder(value: string): boolean {
  return value === "" || PLACEHOLDER.test(value) || ORDINARY_WORD.test(value);
}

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

/** How a value follows its name: in quotes, as in `name=value`, or after a space as in YAML, code and prose. */
export type Setting = "quoted" | "attached" | "ends line" | "within line";

export function isSecretValue(value: string, secrecy: Secrecy, setting: Setting): boolean {
  if (isPlaceholder(value) || isPath(value)) return false;
  if (setting !== "quoted" && (CALL.test(value) || PROPERTY.test(value))) return false;
  if (secrecy === "ambiguous") return !value.includes(" ") && looksMachineMade(value);
  if (secrecy === "likely") {
    const isCode = !isWords(value) && !value.includes(" ");
    return value.length >= SECRET_CHARS_MIN && (isCode || setting === "attached");
  }
  if (setting === "quoted" || setting === "attached") return true;
  if (!isWords(value)) return value.length >= 4;
  // A plain word that more words follow begins a sentence.
  if (setting === "within line" || NAME_OF_A_SECRET.test(value)) return false;
  return secrecy === "password" || value.length >= 8;
}
