import { clip, oneLine, printable } from "../text/text.ts";
import { type Colour, paint } from "./colour.ts";
import { COLUMNS, fold, pad, screenColumns, truncate, widthOf } from "./width.ts";

export type Cell = string | { text: string; colour: Colour };

export interface Column {
  title: string;
  /** The column is narrowed when the table is too wide. */
  shrinks?: boolean;
  /** Its cells are names or paths, which are cut in the middle and not at the end. */
  isName?: boolean;
  align?: "right";
}

const GAP = "  ";
/** Cells are clipped to this before they are measured, so that a long text costs no time. */
const CELL_CHARS_MAX = 500;
/** A command in backticks counts as one word, so that it stays on one line. */
const WORD = /(?:`[^`\n]{1,76}`|\S)+/g;

/** Our own sentences, folded between words. Commands and long paths stay exactly as they are, so that they can be copied. */
export function wrap(text: string, indent = ""): string {
  const words = printable(text).match(WORD);
  if (!words) return "";
  // The library would split a command at its spaces, and compose accents. So it only says where the lines end.
  const standIn = words.map((word) => "x".repeat(widthOf(word) || 1)).join(" ");
  const counts = fold(standIn, COLUMNS - indent.length).map((line) => line.split(" ").length);
  return counts.map((count) => indent + words.splice(0, count).join(" ")).join("\n");
}

/**
 * Stored text with `> ` before every line, so that it cannot pass for waysign's own words. A folded line goes
 * on indented.
 */
export function quotation(text: string, indent = ""): string {
  const lines = printable(text).trimEnd().replaceAll("\t", "    ").split("\n");
  const [first, next] = [`${indent}> `, `${indent}>   `];
  const parts = (line: string): string[] =>
    widthOf(first + line) <= COLUMNS ? [line] : fold(line, COLUMNS - next.length, { splitsWords: true });
  return lines
    .flatMap((line) => parts(line).map((part, index) => ((index === 0 ? first : next) + part).trimEnd()))
    .join("\n");
}

/** A table that fits the screen. If no column has a title, it has no header. */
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
      const shown = truncate(text, width, columns[index]?.isName ? "middle" : "end");
      return pad(shown, width, columns[index]?.align).replace(shown, () =>
        typeof cell === "object" ? paint(cell.colour, shown) : shown,
      );
    }),
  );
  return lines.map((cells) => cells.join(GAP).trimEnd()).join("\n");
}

/**
 * The columns' widths. The widest column that shrinks gives up one character at a time, until the table fits.
 */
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

/** Joins parts with a blank line between them. Empty ones are left out. */
export function sections(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

export function lines(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n");
}

/** A quotation under a bold label, or "" if the text is empty. */
export function labelledQuotation(label: string, text: string): string {
  return text && lines(paint("bold", label), quotation(text));
}
