// Text measured in a terminal's columns, of which a Chinese character or an emoji takes two.
import { fstatSync } from "node:fs";
import { eastAsianWidth } from "get-east-asian-width";

export const COLUMNS = 80;

let isDevice: boolean | undefined;

/** A pipe or a file is told without `process.stdout`, which is slow to make. */
export function isOutputTerminal(): boolean {
  isDevice ??= process.platform === "win32" || fstatSync(1).isCharacterDevice();
  return isDevice && process.stdout.isTTY;
}

/** Less in a narrow terminal. Asked each time, since a window can be resized. */
export function screenColumns(): number {
  return Math.min(COLUMNS, (isOutputTerminal() && process.stdout.columns) || COLUMNS);
}

/** Each takes one column: ASCII, Latin letters, dashes, quotation marks, the ellipsis and plain arrows. */
const PLAIN = /^[ -~\u00c0-\u024f\u2010-\u2027\u2190-\u2193]*$/;
let segmenter: Intl.Segmenter | undefined;

/** What a reader takes for one character each. The segmenter is slow to load, and plain text needs none. */
function* characters(text: string): Iterable<string> {
  if (PLAIN.test(text)) return yield* text;
  segmenter ??= new Intl.Segmenter();
  for (const { segment } of segmenter.segment(text)) yield segment;
}

function characterWidth(character: string): number {
  const codePoint = character.codePointAt(0) ?? 0;
  if (character.length === 1 && (codePoint < 0x7f || PLAIN.test(character))) return 1;
  if (/^[\p{M}\p{Cf}]+$/u.test(character)) return 0;
  return /\p{Emoji_Presentation}|\ufe0f/u.test(character) ? 2 : eastAsianWidth(codePoint);
}

export function widthOf(text: string): number {
  if (PLAIN.test(text)) return text.length;
  return [...characters(text)].reduce((sum, character) => sum + characterWidth(character), 0);
}

/** The longest start of `text` that fits. */
export function headOf(text: string, columns: number): string {
  if (PLAIN.test(text)) return text.slice(0, Math.max(0, columns));
  let head = "";
  let width = 0;
  for (const character of characters(text)) {
    width += characterWidth(character);
    if (width > columns) break;
    head += character;
  }
  return head;
}

export function truncate(text: string, columns: number): string {
  return headOf(text, columns) === text ? text : `${headOf(text, columns - 1).trimEnd()}…`;
}

/** For names and paths, which differ at the end. */
export function truncateMiddle(text: string, columns: number): string {
  if (widthOf(text) <= columns) return text;
  const reversed = (part: string): string => [...characters(part)].reverse().join("");
  const tail = reversed(headOf(reversed(text), Math.floor(columns / 2) - 1));
  return `${headOf(text, columns - 1 - widthOf(tail))}…${tail}`;
}

export function pad(text: string, columns: number, align: "left" | "right" = "left"): string {
  const space = " ".repeat(Math.max(0, columns - widthOf(text)));
  return align === "left" ? text + space : space + text;
}
