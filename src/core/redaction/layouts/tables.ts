// Finds secrets in tables. A cell is one if its column is named like a secret, or if it is in a `Value`
// column and another cell of its row is such a name.

import { isSecretValue } from "../is-secret.ts";
import type { MaskSpan } from "../masks.ts";
import { type SecretNameKind, secretKindOf } from "../names.ts";
import { spanOf, type TextValue, valueAt } from "../read-value.ts";
import { isValueField, secretKindOfLabel } from "./records.ts";

/** The last word of a heading that may stand above secrets or values. */
const HEADING_END = /(?:password|passwd|secret|token|key|value)"?(?=[ \t]{2}| ?[|│,;\t]|$)/gim;
/** A cell that can be a column's heading: up to three words, or nothing. */
const HEADING = /^(?:[A-Za-z][\w.-]{0,40}(?: [\w()-]{1,20}){0,2}(?<!\.))?$/;
/** A cell between bars. This and the next two find the cells of one kind of table each. */
const BAR_CELL = /(?<=^|[|│])[^|│]+/g;
/** Cells between tabs, commas or semicolons. */
const DELIMITED_CELLS = [/(?<=^|\t)[^\t]*/g, /(?<=^|,)(?:"[^"]*"|[^,]*)/g, /(?<=^|;)[^;]*/g];
/** Cells that two or more spaces separate. */
const ALIGNED_CELL = /\S+(?: \S+)*/g;
/** A line such as `+----+----+`. */
const RULE_LINE = /^[\s|+:=│┼├┤─╞╪╡═-]+$/;
/** `(name, password) VALUES ('a', 'b'`. The groups are the columns and the values. */
const INSERT =
  /\(([\w\s,"`]{1,400})\)\s{1,40}VALUES\s{0,40}\((?=((?:'[^'\n]{0,400}'|[^'()\n]|\(\)){1,400}))/gi;
const SQL_VALUE = /(?<=^|,)\s*(?:'[^']*'|[^,]*)/g;
const ROW_CHARS_MAX = 2000;

export function findSecretsInTables(text: string): MaskSpan[] {
  const spans: MaskSpan[] = [];
  let readUpTo = 0;
  for (const { index } of text.matchAll(HEADING_END)) {
    if (index < readUpTo) continue;
    const lineStart = text.lastIndexOf("\n", index) + 1;
    // A table may begin after a message on the same line: `Error: user,password`.
    const start = lineStart + (/^.*: /.exec(text.slice(lineStart, index))?.[0].length ?? 0);
    readUpTo = endOfLine(text, start);
    const head = text.slice(start, readUpTo);
    const cell = head.length > ROW_CHARS_MAX ? undefined : cellPatternOf(head);
    if (!cell) continue;
    const headings = cellsOf(head, start, cell).map((heading) => heading.text);
    if (!headings.some((heading) => isValueField(heading) || secretKindOf(heading))) continue;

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

/** An INSERT that a database quotes in its error is read as a table of one row. */
export function findSecretsInInserts(text: string): MaskSpan[] {
  return [...text.matchAll(INSERT)].flatMap(({ 0: head, 1: columns = "", 2: row = "", index }) => {
    const headings = columns.split(",").map((column) => column.replace(/\W/g, ""));
    const secrets = secretsIn(cellsOf(row, index + head.length, SQL_VALUE), headings);
    return secrets.filter(({ start }) => text[start - 1] === "'").map((value) => spanOf(text, value));
  });
}

/** The regex that splits this line into headings. Undefined if the line heads no table. */
function cellPatternOf(head: string): RegExp | undefined {
  return [BAR_CELL, ...DELIMITED_CELLS, ALIGNED_CELL].find((pattern) => {
    // A comma with a space after it belongs to prose or source code, and not to CSV.
    if (DELIMITED_CELLS.includes(pattern) && /[,;](?: |$)/.test(head)) return false;
    const cells = cellsOf(head, 0, pattern);
    return (
      cells.filter(({ text }) => text !== "").length > 1 && cells.every(({ text }) => HEADING.test(text))
    );
  });
}

function cellsOf(line: string, start: number, pattern: RegExp): TextValue[] {
  return Array.from(line.matchAll(pattern), ({ 0: cell, index }) => {
    const content = cell.trim().replace(/^(["'`])(.*)\1$/, "$2");
    return valueAt(start + index + cell.indexOf(content), content, "quoted");
  });
}

function secretsIn(cells: TextValue[], headings: string[]): TextValue[] {
  const label = cells.find(
    ({ text }, column) => !isValueField(headings[column] ?? "") && secretKindOfLabel(text),
  )?.text;
  return cells.filter((cell, column) => {
    const heading = headings[column] ?? "";
    const isValue = label !== undefined && isValueField(heading);
    const nameKind = isValue ? secretKindOfLabel(label) : secretKindOfColumn(heading);
    return nameKind !== undefined && isSecretValue(cell, nameKind, isValue ? label : heading);
  });
}

/** A column that is only called `Secret` often lists the secrets' names, so its cells must look generated. */
function secretKindOfColumn(heading: string): SecretNameKind | undefined {
  return /^(?:secrets?|credentials?)$/i.test(heading) ? "ambiguous" : secretKindOf(heading);
}

function endOfLine(text: string, start: number): number {
  const end = text.indexOf("\n", start);
  return end < 0 ? text.length : end;
}
