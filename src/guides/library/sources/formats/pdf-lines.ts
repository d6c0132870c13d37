// Assembles the pieces of text on a PDF's page into lines and paragraphs.

import { oneLine } from "../../../../core/text/text.ts";
import { TITLE_CHARS_MAX } from "../../../../work/tasks/limits.ts";

/** A text item from PDF.js. The last number of `transform` is the vertical position of its baseline. */
export interface PdfTextItem {
  str: string;
  hasEOL: boolean;
  height: number;
  transform: number[];
}

export interface PdfLine {
  text: string;
  fontSize: number;
  baseline: number;
  isUpright: boolean;
}

/** Lines whose baselines are further apart than this many font sizes belong to different paragraphs. */
const PARAGRAPH_DISTANCE = 1.7;
/** A title's font must be at least this many times the median font size of the page's lines. */
const TITLE_SCALE = 1.2;
/**
 * Chinese and Japanese text may wrap between any two characters, so such lines are joined without a space.
 */
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\uff00-\uffef]/u;

export function linesOf(pieces: readonly PdfTextItem[]): PdfLine[] {
  const groups: PdfTextItem[][] = [[]];
  for (const piece of pieces) {
    groups.at(-1)?.push(piece);
    if (piece.hasEOL) groups.push([]);
  }
  return groups.flatMap((group) => lineOf(group) ?? []);
}

/**
 * A line takes its font size and baseline from its longest piece, so that a footnote mark does not distort
 * them.
 */
function lineOf(pieces: readonly PdfTextItem[]): PdfLine | undefined {
  const text = oneLine(pieces.map(({ str }) => str).join(""));
  if (!text) return undefined;
  const { height, transform } = pieces.reduce((most, one) => (one.str.length > most.str.length ? one : most));
  return { text, fontSize: height, baseline: transform[5] ?? 0, isUpright: transform[1] === 0 };
}

/**
 * Joins the lines of each paragraph into one, because a sentence that is broken across lines would not be
 * found.
 */
export function textOfLines(lines: readonly PdfLine[]): string {
  const texts: string[] = [];
  for (const [index, line] of lines.entries()) {
    const next = lines[index + 1];
    if (!next) texts.push(line.text);
    else if (endsParagraph(line, next)) texts.push(`${line.text}\n\n`);
    else texts.push(unwrapped(line.text, next.text));
  }
  return texts.join("");
}

function endsParagraph(line: PdfLine, next: PdfLine): boolean {
  const isOtherSize = Math.round(line.fontSize) !== Math.round(next.fontSize);
  // Wide line spacing also separates lines. A next line that starts in lower case continues the sentence, and
  // so the paragraph.
  const isApart = line.baseline - next.baseline > PARAGRAPH_DISTANCE * line.fontSize;
  return isOtherSize || (isApart && !/^\p{Ll}/u.test(next.text));
}

/**
 * A line as it is joined to the next: usually with a space, and without the hyphen of a word that was split.
 */
function unwrapped(text: string, next: string): string {
  const end = text.slice(-2);
  if (/^\p{Ll}[-\u00ad]$/u.test(end) && /^\p{Ll}/u.test(next)) return text.slice(0, -1);
  const isUnspaced = UNSPACED.test(end.slice(-1)) && UNSPACED.test(next.charAt(0));
  return isUnspaced || /^\S-$/.test(end) ? text : `${text} `;
}

/**
 * Guesses the title from the lines in the largest font. Rotated lines are ignored, because an archive's stamp
 * along the margin is often larger than the title.
 */
export function titleAmong(lines: readonly PdfLine[]): string | undefined {
  const upright = lines.filter(({ isUpright }) => isUpright);
  const sizes = upright.map(({ fontSize }) => fontSize).sort((one, other) => other - one);
  const [largest = 0, usual = 0] = [sizes[0], sizes[Math.floor(sizes.length / 2)]];
  if (largest < usual * TITLE_SCALE) return undefined;
  const title = oneLine(textOfLines(upright.filter(({ fontSize }) => fontSize === largest)));
  return title.length <= TITLE_CHARS_MAX ? title : undefined;
}
