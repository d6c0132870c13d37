import { normalise } from "./normalise.ts";

/** "12 tests" or "3 passed", which changes with every test that is added. */
const TEST_COUNT = /\b\d+ (?:(?:test|spec|example|assertion|scenario|suite)s?|passed|passing|skipped)\b/gi;
/** An offset into the source, as a field of an error object: `pos: 18`. */
const OFFSET_FIELD = /\b(pos|index|start|end|(?:start|end|line|column)[A-Z_]\w{1,12})("?: ?)\d+/g;
/** "120 lines" or "3.4 MB", which changes with every edit. */
const AMOUNT = /(?<![\w.])\d[\d.,]{0,15} ?(?:(?:[a-z]+ )?(?:lines?|bytes|characters|tokens)|[kmg]i?b)\b/gi;
/** "Time: 1.2" or "Tests run: 14". */
const NAMED_AMOUNT =
  /\b((?:lines|time|memory|test(?:s|ed)|pass(?:ed|ing))\b[a-z ()]{0,24}[:=] ?)\d[\d.,:]*/gi;

/**
 * Normalises a context line, and also masks its counts, sizes and offsets. Other numbers stay, because a
 * status or a compared value may be all that tells two failures apart.
 */
export function normaliseContextLine(line: string): string {
  return normalise(line)
    .replace(TEST_COUNT, "<count>")
    .replace(OFFSET_FIELD, "$1$2<n>")
    .replace(AMOUNT, "<size>")
    .replace(NAMED_AMOUNT, "$1<n>");
}
