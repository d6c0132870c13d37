// Text measured in a terminal's columns, of which a Chinese character or an emoji takes two.

import { fstatSync } from "node:fs";
import wordWrap from "word-wrap";
import { indentOf } from "../text/text.ts";

export const COLUMNS = 80;

let isDevice: boolean | undefined;

/**
 * Whether standard output is a terminal. A pipe or a file is recognised without `process.stdout`, which is
 * slow to set up.
 */
export function isOutputTerminal(): boolean {
  isDevice ??= process.platform === "win32" || fstatSync(1).isCharacterDevice();
  return isDevice && process.stdout.isTTY;
}

/** 80 columns, or fewer in a narrow terminal. It is read each time, since a window can be resized. */
export function screenColumns(): number {
  return Math.min(COLUMNS, (isOutputTerminal() && process.stdout.columns) || COLUMNS);
}

/**
 * Text in which each character takes one column: ASCII, Latin letters, dashes, quotation marks, the ellipsis
 * and plain arrows.
 */
const NARROW = /^[ -~\u00c0-\u024f\u2010-\u2027\u2190-\u2193]*$/;

// These libraries load Unicode's tables, which takes as long as a whole `claim`. Unlike `import`, `require` loads
// them only when a text needs them.
const stringWidth = (): typeof import("string-width").default => require("string-width").default;
const cliTruncate = (): typeof import("cli-truncate").default => require("cli-truncate").default;
const wrapAnsi = (): typeof import("wrap-ansi").default => require("wrap-ansi").default;

export const widthOf = (text: string): number => (NARROW.test(text) ? text.length : stringWidth()(text));

/**
 * Cuts text to `columns`, with an ellipsis. Names and paths differ at their end, so they should lose their
 * middle.
 */
export function truncate(text: string, columns: number, position: "end" | "middle" = "end"): string {
  if (widthOf(text) <= columns) return text;
  if (NARROW.test(text)) {
    const kept = Math.max(0, columns - 1);
    if (position === "end") return `${text.slice(0, kept).trimEnd()}…`;
    return `${text.slice(0, Math.ceil(kept / 2))}…${text.slice(text.length - Math.floor(kept / 2))}`;
  }
  const cut = cliTruncate()(text, columns, { position });
  // The library keeps a wide character of which only one column fits.
  return columns > 1 && widthOf(cut) > columns ? truncate(text, columns - 1, position) : cut;
}

/** Breaks one line between words. A word that is longer than a line stays whole, unless `splitsWords` is set. */
export function fold(line: string, columns: number, { splitsWords = false } = {}): string[] {
  if (widthOf(line) <= columns) return [line];
  const indent = line.slice(0, Math.min(indentOf(line), columns / 2));
  const [text, width] = [line.trimStart(), columns - indent.length];
  const mustSplit = splitsWords && text.split(" ").some((word) => word.length > width);
  // word-wrap only counts characters, which is enough for most text, and loads nothing.
  const folded =
    NARROW.test(text) && !mustSplit
      ? wordWrap(text, { width, indent: "", trim: true })
      : wrapAnsi()(text, width, { hard: splitsWords });
  return `${indent}${folded}`.split("\n");
}

export function pad(text: string, columns: number, align: "left" | "right" = "left"): string {
  const space = " ".repeat(Math.max(0, columns - widthOf(text)));
  return align === "left" ? text + space : space + text;
}
