import { DETAIL_LINES_MAX, LISTING_REACH_LINES } from "../limits.ts";
import { BARE_GUTTER, distanceFromGivenLine, isGivenBelow } from "./line-numbers.ts";
import { type OutputLines, range } from "./output-lines.ts";
import { CARET, COMMENT, FRAME, HAS_WORD } from "./shapes.ts";

/** What stands before a line of quoted source: `> 12 | `. A diff has two numbers. */
const GUTTER =
  /^(?:\[\w+\] )?\s*(?:[>❯]{1,2} *)?(?:\d+ +)?(?:\d+ *|\+\+\+ *)?[|│┃╵╷┆·](?:\s|$)|^\s*L\d+ *\||^LINE \d+:/;
/** The corners of the frame around it. Words behind a lower corner are a cause, or a branch of a tree. */
const FRAMING = /^[\s:]*(?:[╭┌,][─╴▸-]|[╰└`][─╴▸-](?!.*[A-Za-z] [A-Za-z]))/;
/** A table has bars too, and at both ends. */
const TABLE_ROW = /^\s*\|.*\|.*\|$/;

/** What the marks under the source say: `^^^ expected u32, found &str`. */
const CARET_LABEL = /^[\s|│_-]*\^[-^_]* +(?!help:)(\S.*)/;
const ONE_INDENTED_WORD = /^ {4,}\S+$/;
const POINTED_AT = /^\s*(?:[>❯]{1,2}|=>) *\d+(?: *[|│]|:)/;

/** With a colon or a tab, it is one wherever the next or the last line has the next or the last number. */
const COUNTED_GUTTER = /^\s*(?:=> )?(\d+)(?: ?:(?: |$)|\t|$)/;
const NUMBERED = /^\s*\d/;
/** Where a long line was cut depends on what stands around the fault. */
const ELLIPSIS = /^(?:\.{3}|…) ?| ?(?:\.{3}|…)$/g;
/** The dot that stands before marks is a bullet where a word follows it. */
const BULLET = /^\s*· \w/;
/** A parser that misses something says so only at the end of the block, where all slips look alike. */
const ONLY_CLOSES = /^(?:[\s)\]};,]|<\/[\w:-]{1,40}>|end\b|fi\b|done\b|esac\b)*$/;

/** Lines that carry no message of their own: frames, quoted source, rules and brackets. */
export function isScenery(output: OutputLines, index: number): boolean {
  const line = output.at(index);
  return !HAS_WORD.test(line) || FRAME.test(line) || isSource(output, index);
}

export function isSource(output: OutputLines, index: number): boolean {
  const line = output.at(index);
  if (GUTTER.test(line)) return !TABLE_ROW.test(line) && !BULLET.test(line);
  if (FRAMING.test(line) || CARET.test(line) || distanceFromGivenLine(output, index) !== undefined)
    return true;
  if (isNumberedInRun(output, index)) return true;
  // A compiler writes the word that it would put there below its marks.
  if (ONE_INDENTED_WORD.test(line) && CARET.test(output.at(index - 1))) return true;
  const next = output.at(index + 1);
  return CARET.test(next) && !GUTTER.test(next);
}

export interface MarkedSource {
  text: string;
  evidence: number[];
}

/** The first line of source that an error points at, without its gutter. */
export function markedSource(output: OutputLines, block: number[]): MarkedSource | undefined {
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

/** The numbered lines right above, any of which may hold the slip. */
function quotedAbove(output: OutputLines, index: number): MarkedSource | undefined {
  const lines = range(index - LISTING_REACH_LINES, index);
  const listing = lines.slice(lines.findLastIndex((at) => !isNumberedSource(output, at)) + 1);
  const source = unmarkedSource(output, listing);
  return source && { ...source, evidence: listing };
}

function isCode(text: string): boolean {
  return HAS_WORD.test(text) && !COMMENT.test(text);
}

function isNumberedSource(output: OutputLines, index: number): boolean {
  return NUMBERED.test(output.at(index)) && isSource(output, index);
}

function quotedText(output: OutputLines, index: number): string {
  return withoutGutter(output.at(index), distanceFromGivenLine(output, index) !== undefined);
}

/** Where the marks are missing or point at an empty line, the fault is somewhere in what is quoted. */
export function unmarkedSource(output: OutputLines, block: number[]): MarkedSource | undefined {
  const textAt = (index: number) => quotedText(output, index);
  const evidence = block
    .filter((index) => isNumberedSource(output, index) && isCode(textAt(index)))
    .slice(0, DETAIL_LINES_MAX);
  return evidence.length > 0 ? { text: evidence.map(textAt).join(" "), evidence } : undefined;
}

/** Source right above a message, behind the number of the line that the message gives. */
export function numberedSourceAbove(output: OutputLines, index: number): MarkedSource | undefined {
  if (!isGivenBelow(output, index - 1)) return undefined;
  return { text: withoutGutter(output.at(index - 1), true), evidence: [index - 1] };
}

/** What the first labelled marks in a block say, which may be the whole message. */
export function markLabel(output: OutputLines, block: number[]): MarkedSource | undefined {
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

/** A list of causes is numbered too, but a colon leads on to it. */
function isNumberedInRun(output: OutputLines, index: number): boolean {
  const numberAt = (at: number) => Number(COUNTED_GUTTER.exec(output.at(at))?.[1]);
  const number = numberAt(index);
  if (Number.isNaN(number)) return false;
  const isInRun = numberAt(index - 1) === number - 1 || numberAt(index + 1) === number + 1;
  const start = output.findBefore(index, (line) => !COUNTED_GUTTER.test(line), DETAIL_LINES_MAX);
  const introducesList = start !== undefined && output.at(start).endsWith(":");
  return isInRun && !introducesList;
}
