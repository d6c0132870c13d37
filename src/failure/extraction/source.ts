import { DETAIL_LINES_MAX, GUTTER_REACH_LINES } from "../limits.ts";
import { anyOf, type Page } from "./page.ts";
import { FRAME, HAS_WORD } from "./shapes.ts";

/** What stands before a line of quoted source: `> 12 | `. A diff has two numbers. */
const GUTTER =
  /^(?:\[\w+\] )?\s*(?:[>❯]{1,2} *)?(?:\d+ +)?(?:\d+ *|\+\+\+ *)?[|│┃╵╷┆·](?:\s|$)|^\s*L\d+ *\||^LINE \d+:/;
/** The corners of the frame around it, and the lines that lead from a mark to its label. */
const FRAMING = /^[\s:]*[╭╰┌└,`][─╴▸-]/;
/** A table has bars too, and at both ends. */
const TABLE_ROW = /^\s*\|.*\|.*\|$/;

/** The marks under the faulty part of a line. */
export const CARET = anyOf([
  /^(?:\[\w+\] )?[\s|│╵.:-]*(?:\^|~[~^])[\^~|-]*(?:\s|$)/,
  /^\s*~$/,
  /^\s+[·│╰][\s╴]*[━─┬▲]+(?:\s|$)/,
]);
/** What the marks under the source say: `^^^ expected u32, found &str`. */
const CARET_LABEL = /^[\s|│_-]*\^[-^_]* +(?!help:)(\S.*)/;
const ONE_INDENTED_WORD = /^ {4,}\S+$/;
const POINTED_AT = /^\s*(?:[>❯]{1,2}|=>) *\d+(?: *[|│]|:)/;

/** A line number without a bar. It is one only right below a message that gives that line. */
const BARE_GUTTER = /^\s*(\d+)(?! (?:error|warning|test|problem|pass|fail))(?::\s+|\s+|$)/;
/** With a colon or a tab, it is one wherever the next or the last line has the next or the last number. */
const COUNTED_GUTTER = /^\s*(?:=> )?(\d+)(?: ?:(?: |$)|\t|$)/;
const NUMBERED = /^\s*\d/;
const LINE_GIVEN = /\bline (\d+)/;

/** Lines that carry no message of their own: frames, quoted source, rules and brackets. */
export function isScenery(page: Page, index: number): boolean {
  const line = page.at(index);
  return !HAS_WORD.test(line) || FRAME.test(line) || isSource(page, index);
}

export function isSource(page: Page, index: number): boolean {
  const line = page.at(index);
  if (GUTTER.test(line)) return !TABLE_ROW.test(line);
  if (FRAMING.test(line) || CARET.test(line) || distanceFromGivenLine(page, index) !== undefined) return true;
  if (isNumberedInRun(page, index)) return true;
  // A compiler writes the word that it would put there below its marks.
  if (ONE_INDENTED_WORD.test(line) && CARET.test(page.at(index - 1))) return true;
  const next = page.at(index + 1);
  return CARET.test(next) && !GUTTER.test(next);
}

export interface MarkedSource {
  text: string;
  evidence: number[];
}

/** The first line of source that an error points at, without its gutter. */
export function markedSource(page: Page, block: number[]): MarkedSource | undefined {
  for (const index of block) {
    const line = page.at(index);
    const isGiven = distanceFromGivenLine(page, index) === 0;
    const isUnderlined = CARET.test(page.at(index + 1)) && !CARET.test(line);
    if (!isGiven && !isUnderlined && !POINTED_AT.test(line)) continue;
    const text = withoutGutter(line, isGiven);
    if (HAS_WORD.test(text)) return { text, evidence: isUnderlined ? [index, index + 1] : [index] };
  }
  return undefined;
}

/** Where the marks are missing or point at an empty line, the fault is somewhere in what is quoted. */
export function unmarkedSource(page: Page, block: number[]): MarkedSource | undefined {
  const textAt = (index: number) =>
    withoutGutter(page.at(index), distanceFromGivenLine(page, index) !== undefined);
  const isQuoted = (index: number) => isSource(page, index) && NUMBERED.test(page.at(index));
  const evidence = block
    .filter((index) => isQuoted(index) && HAS_WORD.test(textAt(index)))
    .slice(0, DETAIL_LINES_MAX);
  return evidence.length > 0 ? { text: evidence.map(textAt).join(" "), evidence } : undefined;
}

/** Source right above a message, behind the number of the line that the message gives. */
export function numberedSourceAbove(page: Page, index: number): MarkedSource | undefined {
  const above = page.at(index - 1);
  const number = BARE_GUTTER.exec(above)?.[1];
  if (number === undefined || number !== LINE_GIVEN.exec(page.at(index))?.[1]) return undefined;
  return { text: withoutGutter(above, true), evidence: [index - 1] };
}

/** What the first labelled marks in a block say, which may be the whole message. */
export function markLabel(page: Page, block: number[]): MarkedSource | undefined {
  for (const index of block) {
    const text = CARET_LABEL.exec(page.at(index))?.[1];
    if (text !== undefined && HAS_WORD.test(text)) return { text, evidence: [index] };
  }
  return undefined;
}

function withoutGutter(line: string, isGiven: boolean): string {
  const gutter = [GUTTER, isGiven ? BARE_GUTTER : COUNTED_GUTTER].find((each) => each.test(line));
  return line.replace(gutter ?? "", "").trim();
}

/** A list of causes is numbered too, but a colon leads on to it. */
function isNumberedInRun(page: Page, index: number): boolean {
  const numberAt = (at: number) => Number(COUNTED_GUTTER.exec(page.at(at))?.[1]);
  const number = numberAt(index);
  if (Number.isNaN(number)) return false;
  const isInRun = numberAt(index - 1) === number - 1 || numberAt(index + 1) === number + 1;
  const start = page.findBefore(index, (line) => !COUNTED_GUTTER.test(line), DETAIL_LINES_MAX);
  const introducesList = start !== undefined && page.at(start).endsWith(":");
  return isInRun && !introducesList;
}

function distanceFromGivenLine(page: Page, index: number): number | undefined {
  const number = BARE_GUTTER.exec(page.at(index))?.[1];
  if (number === undefined) return undefined;
  const isMessage = (line: string) => line !== "" && !BARE_GUTTER.test(line);
  const message = page.findBefore(index, isMessage, 2 * GUTTER_REACH_LINES + 2);
  const given = LINE_GIVEN.exec(page.at(message ?? -1))?.[1];
  const distance = Math.abs(Number(number) - Number(given));
  return distance <= GUTTER_REACH_LINES ? distance : undefined;
}
