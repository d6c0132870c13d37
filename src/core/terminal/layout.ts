import { clip, oneLine, printable } from "../text/text.ts";
import { type Colour, paint } from "./colour.ts";
import { COLUMNS, headOf, pad, screenColumns, truncate, truncateMiddle, widthOf } from "./width.ts";

export type Cell = string | { text: string; colour: Colour };

export interface Column {
  title: string;
  /** Gives up room when the table is too wide. */
  shrinks?: boolean;
  /** Loses its middle and not its end. */
  isName?: boolean;
  align?: "right";
}

const GAP = "  ";
/** Far more than fits, and it spares measuring the whole of a long text. */
const CELL_CHARS_MAX = 500;
/** A command in backticks stays on one line, so that it can be copied. */
const WORD = /(?:`[^`\n]{1,76}`|\S)+/g;

/** Our own sentences, folded between words. A path that is longer than a line stays whole. */
export function wrap(text: string, indent = ""): string {
  const lines: string[] = [];
  for (const word of printable(text).match(WORD) ?? []) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && widthOf(joined) <= COLUMNS) lines[lines.length - 1] = joined;
    else lines.push(indent + word);
  }
  return lines.join("\n");
}

/** Stored text, marked line by line as a quotation. What a long line was folded into is indented. */
export function quotation(text: string, indent = ""): string {
  const lines = printable(text).trimEnd().replaceAll("\t", "    ").split("\n");
  return lines.flatMap((line) => fold(line, `${indent}> `, `${indent}>   `)).join("\n");
}

function fold(line: string, firstPrefix: string, nextPrefix: string): string[] {
  const folded: string[] = [];
  let rest = line;
  do {
    const prefix = folded.length === 0 ? firstPrefix : nextPrefix;
    const head = headOf(rest, COLUMNS - prefix.length);
    const space = head === rest ? -1 : head.lastIndexOf(" ");
    const part = space > head.length / 2 ? head.slice(0, space + 1) : head;
    folded.push((prefix + part).trimEnd());
    rest = rest.slice(part.length);
  } while (rest);
  return folded;
}

/** Columns line up and fit the screen. Without titles there is no header. */
export function table(columns: readonly Column[], rows: readonly (readonly Cell[])[]): string {
  const header = columns.map(({ title }): Cell => ({ text: title, colour: "dim" }));
  const all = columns.some(({ title }) => title) ? [header, ...rows] : rows;
  const texts = all.map((row) =>
    row.map((cell) => clip(oneLine(typeof cell === "string" ? cell : cell.text), CELL_CHARS_MAX)),
  );
  const widths = fit(columns, texts);
  const lines = texts.map((row, rowIndex) =>
    row.map((text, index) => {
      const cell = all[rowIndex]?.[index];
      const width = widths[index] ?? 0;
      const shown = (columns[index]?.isName ? truncateMiddle : truncate)(text, width);
      return pad(shown, width, columns[index]?.align).replace(shown, () =>
        typeof cell === "object" ? paint(cell.colour, shown) : shown,
      );
    }),
  );
  return lines.map((cells) => cells.join(GAP).trimEnd()).join("\n");
}

function fit(columns: readonly Column[], texts: readonly string[][]): number[] {
  const fitted = columns.map(({ shrinks }, index) => ({
    shrinks,
    width: texts.reduce((widest, row) => Math.max(widest, widthOf(row[index] ?? "")), 0),
  }));
  const total = fitted.reduce((sum, { width }) => sum + width + GAP.length, -GAP.length);
  const flexible = fitted.filter(({ shrinks }) => shrinks);
  for (let excess = total - screenColumns(); excess > 0; excess--) {
    const [widest] = flexible.sort((a, b) => b.width - a.width);
    if (widest && widest.width > 1) widest.width--;
  }
  return fitted.map(({ width }) => width);
}

/** Parts of a page, a blank line apart. Empty ones are left out. */
export function sections(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

export function lines(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n");
}

/** Nothing, for no text. */
export function labelledQuotation(label: string, text: string): string {
  return text && lines(paint("bold", label), quotation(text));
}
