import { fileName } from "../identity/paths.ts";
import { SOURCE_ABOVE_LINES } from "../limits.ts";
import { type Finding, wordsOf } from "./finding.ts";
import { type Page, range } from "./page.ts";
import { FRAME } from "./shapes.ts";
import { isSource, markedSource } from "./source.ts";
import { namesSomething } from "./vocabulary.ts";

/** `a.js:8`, `"a.ml", line 8` or `a.tf line 8`. */
const PLACE = /(?<![\w./\\@<>~-])([\w./\\@<>~-]+\.[A-Za-z]\w*)(?::|"?,? line )\d/;
const ENDS_IN_POSITION = /\d:?$/;
/** What a parser quotes is a token of the language or of its grammar, and no name from the project. */
const QUOTES_TOKENS =
  /\b(?:syntax|pars(?:e|ing)) ?error|\bunexpected (?:token|char|keyword)|\bexpect(?:ed|ing) ['"`‘]/i;
/** Compilers that number their errors quote the source only on a terminal. */
const NUMBERED_ERROR = /\b[A-Z]+\d{3,}\b/;
const OF_A_PARSER = /syntax|pars|expected|undefined|unknown/i;

/**
 * "Unexpected token" is the same words for every slip in a project. An error that names nothing takes
 * the source that it points at, whatever the format, and the file that is given with that source.
 */
export function withMarkedSource(page: Page, finding: Finding): Finding {
  const { category, start, end, subject, details, evidence } = finding;
  if (category === "test" || standsWithoutSource(wordsOf(finding))) return finding;

  // The source inside a stack trace is its reader's to choose, since it may be a library's.
  const block = range(start, end);
  const below = FRAME.test(page.at(start)) ? [] : block.slice(1);
  // Node quotes the `throw` only if nobody caught the exception, which makes it no other failure.
  const mayQuoteThrow = category === "exception" && !OF_A_PARSER.test(finding.message);
  const above = mayQuoteThrow ? [] : sourceAbove(page, start);
  const lines = markedSource(page, below) ? below : above;
  const source = markedSource(page, lines);
  if (!source || details.includes(source.text)) return finding;

  const placeAt = subject ? undefined : lines.find((at) => givesPlace(page.at(at)));
  const file = placeAt === undefined ? undefined : PLACE.exec(page.at(placeAt))?.[1];
  return {
    ...finding,
    subject: file ? fileName(file) : subject,
    details: [...details, source.text],
    evidence: [...evidence, ...source.evidence, ...(placeAt === undefined ? [] : [placeAt])],
  };
}

function standsWithoutSource(words: string): boolean {
  return NUMBERED_ERROR.test(words) || (namesSomething(words) && !QUOTES_TOKENS.test(words));
}

/** Some tools quote first and complain after: a place, the source, then the message. */
function sourceAbove(page: Page, start: number): number[] {
  let first = start;
  while (first > start - SOURCE_ABOVE_LINES && (page.at(first - 1) === "" || isSource(page, first - 1)))
    first--;
  // Source below an error of its own belongs to that error.
  return givesOnlyPlace(page.at(first - 1)) ? range(first - 1, start) : [];
}

function givesPlace(line: string): boolean {
  return PLACE.test(line) && (!FRAME.test(line) || line.startsWith("File"));
}

function givesOnlyPlace(line: string): boolean {
  return ENDS_IN_POSITION.test(line) && PLACE.test(line);
}
