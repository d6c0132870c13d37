// Recognises quoted source that has only a bare line number before it, as in `12  total = price`. Any line
// could start with a number, so it counts as source only near a message that gives that line.

import { GUTTER_REACH_LINES, LISTING_REACH_LINES } from "../limits.ts";
import { type OutputLines, range } from "./output-lines.ts";
import { CARET } from "./shapes.ts";

/** A number at the start of a line, unless it begins a count such as `2 errors`. */
export const BARE_GUTTER = /^\s*(\d+)(?! (?:error|warning|test|problem|pass|fail))(?::\s+|\s+|$)/;
/** A number followed by a tab or two spaces, which no sentence that starts with a number has. */
const WIDE_GUTTER = /^\s*\d+(?:\t| {2})/;
const LINE_GIVEN = /\bline (\d+)/i;
/** `a.c:12` or `a.c(12)`. */
const LINE_OF_FILE = /\.[A-Za-z]\w*(?::| ?[([])(\d+)/;

/**
 * If line `index` is quoted source, how far its number is from the line that the message above gives: 0 for
 * the faulty line itself. Undefined if it is not such source.
 */
export function distanceFromGivenLine(output: OutputLines, index: number): number | undefined {
  const number = numberAt(output, index);
  if (number === undefined) return undefined;
  return distanceBelowMessage(output, index, number) ?? distanceInListing(output, index, number);
}

/** Whether a line has the number that the message right below it gives. */
export function isGivenBelow(output: OutputLines, index: number): boolean {
  const number = numberAt(output, index);
  return number !== undefined && number === Number(LINE_GIVEN.exec(output.at(index + 1))?.[1]);
}

/** The distance for a listing that directly follows its message. */
function distanceBelowMessage(output: OutputLines, index: number, number: number): number | undefined {
  const isMessage = (line: string) => line !== "" && !BARE_GUTTER.test(line);
  const message = output.findBefore(index, isMessage, 2 * GUTTER_REACH_LINES + 2);
  const given = LINE_GIVEN.exec(output.at(message ?? -1))?.[1];
  const distance = Math.abs(number - Number(given));
  return distance <= GUTTER_REACH_LINES ? distance : undefined;
}

/** The distance for a listing further below its message. It must then include the very line that is given. */
function distanceInListing(output: OutputLines, index: number, number: number): number | undefined {
  const isInRun = numberAt(output, index - 1) === number - 1 || numberAt(output, index + 1) === number + 1;
  const isSetApart = WIDE_GUTTER.test(output.at(index)) || CARET.test(output.at(index + 1));
  if (!isInRun && !isSetApart) return undefined;
  const offsets = range(index - 2 * LISTING_REACH_LINES, index)
    .filter((at) => numberAt(output, at) === undefined)
    .map((at) => lineGivenBy(output.at(at)) - number);
  const isShown = (offset: number) =>
    Math.abs(offset) <= LISTING_REACH_LINES && numberAt(output, index + offset) === number + offset;
  const offset = offsets.findLast(isShown);
  return offset === undefined ? undefined : Math.abs(offset);
}

function lineGivenBy(message: string): number {
  return Number((LINE_GIVEN.exec(message) ?? LINE_OF_FILE.exec(message))?.[1]);
}

function numberAt(output: OutputLines, index: number): number | undefined {
  const digits = BARE_GUTTER.exec(output.at(index))?.[1];
  return digits === undefined ? undefined : Number(digits);
}
