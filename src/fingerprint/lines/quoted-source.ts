// Recognises source code that a tool quotes with its error, and finds the line that the error points at. The
// gutter is the margin before a quoted line, with its number. Carets are the `^^^` or `~~~` below it.

import { DETAIL_LINES_MAX, LISTING_REACH_LINES } from "../limits.ts";
import { BARE_GUTTER, distanceFromGivenLine, isGivenBelow } from "./line-numbers.ts";
import { type OutputLines, range } from "./output-lines.ts";
import { CARET, COMMENT, FRAME, HAS_WORD } from "./shapes.ts";

/** A gutter with a bar, such as `> 12 | `, or PostgreSQL's `LINE 3:`. In a diff it has two numbers. */
const GUTTER =
  /^(?:\[\w+\] )?\s*(?:[>❯]{1,2} *)?(?:\d+ +)?(?:\d+ *|\+\+\+ *)?[|│┃╵╷┆·](?:\s|$)|^\s*L\d+ *\||^LINE \d+:/;
/**
 * A corner of the box around quoted source. A lower corner with words after it is a cause or a tree's branch.
 */
const BOX_CORNER = /^[\s:]*(?:[╭┌,][─╴▸-]|[╰└`][─╴▸-](?!.*[A-Za-z] [A-Za-z]))/;
/** A row of a table, which starts with a bar as a gutter does, but also ends with one. */
const TABLE_ROW = /^\s*\|.*\|.*\|$/;

/** The label after carets: `^^^ expected u32, found &str`. */
const CARET_LABEL = /^[\s|│_-]*\^[-^_]* +(?!help:)(\S.*)/;
const ONE_INDENTED_WORD = /^ {4,}\S+$/;
/** A gutter with an arrow that marks the faulty line: `> 12 |` or `=> 12:`. */
const POINTED_AT = /^\s*(?:[>❯]{1,2}|=>) *\d+(?: *[|│]|:)/;

/** `12: ` or a number and a tab. It is a gutter only if a neighbouring line has the adjacent number. */
const COUNTED_GUTTER = /^\s*(?:=> )?(\d+)(?: ?:(?: |$)|\t|$)/;
const NUMBERED = /^\s*\d/;
/** The dots with which a tool shortens a long source line. They come and go with unrelated edits. */
const ELLIPSIS = /^(?:\.{3}|…) ?| ?(?:\.{3}|…)$/g;
/** `·` is a gutter's sign in some tools, but a list's bullet if a word follows it. */
const BULLET = /^\s*· \w/;
/**
 * A line that only closes a block: `});`, `end`. A parser points there for any mistake inside the block, so
 * the line tells no two errors apart.
 */
const ONLY_CLOSES = /^(?:[\s)\]};,]|<\/[\w:-]{1,40}>|end\b|fi\b|done\b|esac\b)*$/;

/** Whether a line is a stack frame, quoted source, or only punctuation such as a rule or a bracket. */
export function carriesNoMessage(output: OutputLines, index: number): boolean {
  const line = output.at(index);
  return !HAS_WORD.test(line) || FRAME.test(line) || isQuotedSource(output, index);
}

/** Whether a line is quoted source, or its carets or box. */
export function isQuotedSource(output: OutputLines, index: number): boolean {
  const line = output.at(index);
  if (GUTTER.test(line)) return !TABLE_ROW.test(line) && !BULLET.test(line);
  if (BOX_CORNER.test(line) || CARET.test(line) || distanceFromGivenLine(output, index) !== undefined)
    return true;
  if (isNumberedInRun(output, index)) return true;
  // GCC and Clang print a suggested replacement below the carets.
  if (ONE_INDENTED_WORD.test(line) && CARET.test(output.at(index - 1))) return true;
  const next = output.at(index + 1);
  return CARET.test(next) && !GUTTER.test(next);
}

/** Text from quoted source, with the indexes of the output lines that it was read from. */
export interface SourceQuote {
  text: string;
  evidence: number[];
}

/**
 * The first source line in `block` that carets, an arrow or a line number point at, without its gutter. If
 * that line only closes a block, the quoted lines above it are included.
 */
export function markedSource(output: OutputLines, block: number[]): SourceQuote | undefined {
  for (const index of block) {
    const line = output.at(index);
    const isGiven = distanceFromGivenLine(output, index) === 0;
    const isUnderlined = CARET.test(output.at(index + 1)) && !CARET.test(line);
    if (!isGiven && !isUnderlined && !POINTED_AT.test(line)) continue;
    const text = withoutGutter(line, isGiven);
    const evidence = isUnderlined ? [index, index + 1] : [index];
    const opening = ONLY_CLOSES.test(text) ? quotedAbove(output, index) : undefined;
    if (opening) {
      return { text: `${opening.text} ${text}`.trim(), evidence: [...opening.evidence, ...evidence] };
    }
    if (HAS_WORD.test(text)) return { text, evidence };
  }
  return undefined;
}

/** The numbered source lines right above `index`, any of which may hold the mistake. */
function quotedAbove(output: OutputLines, index: number): SourceQuote | undefined {
  const lines = range(index - LISTING_REACH_LINES, index);
  const listing = lines.slice(lines.findLastIndex((at) => !isNumberedSource(output, at)) + 1);
  const source = unmarkedSource(output, listing);
  return source && { ...source, evidence: listing };
}

function isCode(text: string): boolean {
  return HAS_WORD.test(text) && !COMMENT.test(text);
}

function isNumberedSource(output: OutputLines, index: number): boolean {
  return NUMBERED.test(output.at(index)) && isQuotedSource(output, index);
}

function quotedText(output: OutputLines, index: number): string {
  return withoutGutter(output.at(index), distanceFromGivenLine(output, index) !== undefined);
}

/** All numbered source lines of `block` but comments, for an error that points at no line or an empty one. */
export function unmarkedSource(output: OutputLines, block: number[]): SourceQuote | undefined {
  const textAt = (index: number) => quotedText(output, index);
  const evidence = block
    .filter((index) => isNumberedSource(output, index) && isCode(textAt(index)))
    .slice(0, DETAIL_LINES_MAX);
  return evidence.length > 0 ? { text: evidence.map(textAt).join(" "), evidence } : undefined;
}

/** The source line right above the message at `index`, if it has the line number that the message gives. */
export function numberedSourceAbove(output: OutputLines, index: number): SourceQuote | undefined {
  if (!isGivenBelow(output, index - 1)) return undefined;
  return { text: withoutGutter(output.at(index - 1), true), evidence: [index - 1] };
}

/** The first label after carets in `block`. It may be the only place where the error is explained. */
export function caretLabel(output: OutputLines, block: number[]): SourceQuote | undefined {
  for (const index of block) {
    const text = CARET_LABEL.exec(output.at(index))?.[1];
    if (text !== undefined && HAS_WORD.test(text)) return { text, evidence: [index] };
  }
  return undefined;
}

function withoutGutter(line: string, isGiven: boolean): string {
  const gutter = [GUTTER, isGiven ? BARE_GUTTER : COUNTED_GUTTER].find((each) => each.test(line));
  return line
    .replace(gutter ?? "", "")
    .trim()
    .replace(ELLIPSIS, "");
}

/**
 * Whether a line is one of consecutively numbered lines. After a line that ends in a colon, such as
 * `Caused by:`, these are a list and not source.
 */
function isNumberedInRun(output: OutputLines, index: number): boolean {
  const numberAt = (at: number) => Number(COUNTED_GUTTER.exec(output.at(at))?.[1]);
  const number = numberAt(index);
  if (Number.isNaN(number)) return false;
  const isInRun = numberAt(index - 1) === number - 1 || numberAt(index + 1) === number + 1;
  const start = output.findBefore(index, (line) => !COUNTED_GUTTER.test(line), DETAIL_LINES_MAX);
  const introducesList = start !== undefined && output.at(start).endsWith(":");
  return isInRun && !introducesList;
}
