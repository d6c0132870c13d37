import { normalise } from "./normalise.ts";

/** It changes with every test that is added. */
const TEST_COUNT = /\b\d+ (?:(?:test|spec|example|assertion|scenario|suite)s?|passed|passing|skipped)\b/gi;
/** A place in the source, as a field of an error object. */
const OFFSET_FIELD = /\b(pos|index|start|end|(?:start|end|line|column)[A-Z_]\w{1,12})("?: ?)\d+/g;
/** How much was read, and at what cost. It changes with every edit. */
const AMOUNT = /(?<![\w.])\d[\d.,]{0,15} ?(?:(?:[a-z]+ )?(?:lines?|bytes|characters|tokens)|[kmg]i?b)\b/gi;
const NAMED_AMOUNT =
  /\b((?:lines|time|memory|test(?:s|ed)|pass(?:ed|ing))\b[a-z ()]{0,24}[:=] ?)\d[\d.,:]*/gi;

/** Other numbers stay: a status or a compared value may be all that tells two failures apart. */
export function withoutFigures(line: string): string {
  return normalise(line)
    .replace(TEST_COUNT, "<count>")
    .replace(OFFSET_FIELD, "$1$2<n>")
    .replace(AMOUNT, "<size>")
    .replace(NAMED_AMOUNT, "$1<n>");
}
