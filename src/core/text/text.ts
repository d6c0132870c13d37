import { anyScript } from "./any-script.ts";

/** Control characters but newline and tab, and the marks that reorder a line on the screen. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const UNPRINTABLE = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;
const WORDS = anyScript(String.raw`[\p{L}\p{N}]+`, "gu");
const LINE_BREAK = /\r\n?|[\u0085\u2028\u2029]/g;

/** Removes control characters, so that a terminal only displays the text, and never obeys it. */
export function printable(text: string): string {
  return text.replace(LINE_BREAK, "\n").replace(UNPRINTABLE, "");
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, " ").trim();
}

/** At most `charsMax` characters, with an ellipsis where it was cut. */
export function clip(text: string, charsMax: number): string {
  if (text.length <= charsMax) return text;
  return `${text.slice(0, Math.max(0, charsMax - 1)).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Puts `> ` before every line, so that the text cannot end its own quotation. */
export function quoted(text: string): string {
  return printable(text).trimEnd().replace(/^/gm, "> ");
}

export const percent = (rate: number | null): string => (rate === null ? "-" : `${Math.round(rate * 100)}%`);

/** The number of the line that holds this offset, counted from 1. */
export function lineAt(text: string, offset: number): number {
  return 1 + (text.slice(0, offset).match(/\r\n?|\n/g)?.length ?? 0);
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** Lower-case letters and digits of any script, joined by hyphens. */
export function slug(text: string, charsMax: number): string {
  const words = text.toLowerCase().match(WORDS(text)) ?? [];
  return [...words.join("-")].slice(0, charsMax).join("").replace(/-$/, "");
}

/** The arguments as a line that a POSIX shell would split the same way. */
export function shellLine(words: readonly string[]): string {
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}

/** Joins items as in "a, b and c". */
export function listed(items: readonly string[], lastWord = "and"): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${lastWord} ${items.at(-1)}`;
}

/** Joins the first few of `total` items, as in "a, b and 7 more". */
export function shortList(first: readonly string[], total: number): string {
  return `${first.join(", ")}${total > first.length ? ` and ${total - first.length} more` : ""}`;
}

const PLAIN_NAME_SOURCE = String.raw`^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$`;
const plainNameFor = anyScript(PLAIN_NAME_SOURCE);

/** The form of a token's or a namespace's name. Such a name is also safe as a file's name. */
export const PLAIN_NAME = {
  fits: (text: string): boolean => plainNameFor(text).test(text),
  /** The same check as a regular expression, for a zod schema. */
  get pattern(): RegExp {
    return new RegExp(PLAIN_NAME_SOURCE, "u");
  },
  form: "up to 64 letters, digits and . _ -",
};

export const canonicalName = (name: string): string => name.normalize("NFC").toLowerCase();

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** The last part of a path. Code that the page shares uses this, since a browser has no `node:path`. */
export const folderOf = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;
