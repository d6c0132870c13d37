// Values in a table, whose telling name is that of their column or stands in another cell of their row.
import { isSecretValue } from "../is-secret.ts";
import type { Span } from "../masks.ts";
import { type Secrecy, secrecyOf } from "../names.ts";
import { spanOf, type Value, valueAt } from "../read-value.ts";
import { holdsValue, secrecyOfLabel } from "./records.ts";

/** The last word of a cell that may head a column of secrets or of values. */
const HEADING_END = /(?:password|passwd|secret|token|key|value)"?(?=[ \t]{2}| ?[|│,;\t]|$)/gim;
const HEADING = /^(?:[A-Za-z][\w.-]{0,40}(?: [\w()-]{1,20}){0,2}(?<!\.))?$/;
/** Each finds the cells of one kind of table. */
const RULED = /(?<=^|[|│])[^|│]+/g;
const SEPARATED = [/(?<=^|\t)[^\t]*/g, /(?<=^|,)(?:"[^"]*"|[^,]*)/g, /(?<=^|;)[^;]*/g];
const ALIGNED = /\S+(?: \S+)*/g;
const RULE_LINE = /^[\s|+:=│┼├┤─╞╪╡═-]+$/;
const INSERT =
  /\(([\w\s,"`]{1,400})\)\s{1,40}VALUES\s{0,40}\((?=((?:'[^'\n]{0,400}'|[^'()\n]|\(\)){1,400}))/gi;
const SQL_VALUE = /(?<=^|,)\s*(?:'[^']*'|[^,]*)/g;
const ROW_CHARS_MAX = 2000;

export function findSecretsInTables(text: string): Span[] {
  const spans: Span[] = [];
  let readUpTo = 0;
  for (const { index } of text.matchAll(HEADING_END)) {
    if (index < readUpTo) continue;
    const lineStart = text.lastIndexOf("\n", index) + 1;
    // A table may begin behind a message, on the same line.
    const start = lineStart + (/^.*: /.exec(text.slice(lineStart, index))?.[0].length ?? 0);
    readUpTo = endOfLine(text, start);
    const head = text.slice(start, readUpTo);
    const cell = head.length > ROW_CHARS_MAX ? undefined : cellPatternOf(head);
    if (!cell) continue;
    const headings = cellsOf(head, start, cell).map((heading) => heading.text);
    if (!headings.some((heading) => holdsValue(heading) || secrecyOf(heading))) continue;

    while (readUpTo < text.length) {
      const line = text.slice(readUpTo + 1, endOfLine(text, readUpTo + 1));
      const cells = RULE_LINE.test(line) ? [] : cellsOf(line, readUpTo + 1, cell);
      if (line === "" || cells.length === 1) break;
      if (cells.length === headings.length)
        spans.push(...secretsIn(cells, headings).map((one) => spanOf(text, one)));
      readUpTo += line.length + 1;
    }
  }
  return spans;
}

/** A statement that a database quotes in its error is a table of one row. */
export function findSecretsInInserts(text: string): Span[] {
  return [...text.matchAll(INSERT)].flatMap(({ 0: head, 1: columns = "", 2: row = "", index }) => {
    const headings = columns.split(",").map((column) => column.replace(/\W/g, ""));
    const secrets = secretsIn(cellsOf(row, index + head.length, SQL_VALUE), headings);
    return secrets.filter(({ start }) => text[start - 1] === "'").map((value) => spanOf(text, value));
  });
}

function cellPatternOf(head: string): RegExp | undefined {
  return [RULED, ...SEPARATED, ALIGNED].find((pattern) => {
    // A comma with a space behind it is one of prose or of source code.
    if (SEPARATED.includes(pattern) && /[,;](?: |$)/.test(head)) return false;
    const cells = cellsOf(head, 0, pattern);
    return (
      cells.filter(({ text }) => text !== "").length > 1 && cells.every(({ text }) => HEADING.test(text))
    );
  });
}

function cellsOf(line: string, start: number, pattern: RegExp): Value[] {
  return Array.from(line.matchAll(pattern), ({ 0: cell, index }) => {
    const content = cell.trim().replace(/^(["'`])(.*)\1$/, "$2");
    return valueAt(start + index + cell.indexOf(content), content, "quoted");
  });
}

function secretsIn(cells: Value[], headings: string[]): Value[] {
  const label = cells.find(
    ({ text }, column) => !holdsValue(headings[column] ?? "") && secrecyOfLabel(text),
  )?.text;
  return cells.filter((cell, column) => {
    const heading = headings[column] ?? "";
    const isValue = label !== undefined && holdsValue(heading);
    const secrecy = isValue ? secrecyOfLabel(label) : secrecyOfColumn(heading);
    return secrecy !== undefined && isSecretValue(cell, secrecy, isValue ? label : heading);
  });
}

/** A column that is only called `Secret` or `Key` as often lists their names. */
function secrecyOfColumn(heading: string): Secrecy | undefined {
  return /^(?:secrets?|credentials?)$/i.test(heading) ? "ambiguous" : secrecyOf(heading);
}

function endOfLine(text: string, start: number): number {
  const end = text.indexOf("\n", start);
  return end < 0 ? text.length : end;
}
