import { GUTTER_REACH_LINES, LISTING_REACH_LINES } from "../limits.ts";
import { type OutputLines, range } from "./output-lines.ts";
import { CARET } from "./shapes.ts";

/** A line number without a bar. It is one only near a message that gives that line. */
export const BARE_GUTTER = /^\s*(\d+)(?! (?:error|warning|test|problem|pass|fail))(?::\s+|\s+|$)/;
/** A tab or several spaces set the number apart, as no sentence that starts with a number does. */
const WIDE_GUTTER = /^\s*\d+(?:\t| {2})/;
const LINE_GIVEN = /\bline (\d+)/i;
const LINE_OF_FILE = /\.[A-Za-z]\w*(?::| ?[([])(\d+)/;

/** How far a line behind a bare number is from the line that a message gives, if it is quoted source. */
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

function distanceBelowMessage(output: OutputLines, index: number, number: number): number | undefined {
  const isMessage = (line: string) => line !== "" && !BARE_GUTTER.test(line);
  const message = output.findBefore(index, isMessage, 2 * GUTTER_REACH_LINES + 2);
  const given = LINE_GIVEN.exec(output.at(message ?? -1))?.[1];
  const distance = Math.abs(number - Number(given));
  return distance <= GUTTER_REACH_LINES ? distance : undefined;
}

/** Other lines may stand between a listing and its message, so the listing must show the very line. */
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
