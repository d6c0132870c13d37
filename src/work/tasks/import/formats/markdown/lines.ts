// Splits a Markdown or text plan into lines, and says what each is.
import { findFrontMatter } from "../../../../../core/text/front-matter.ts";
import { splitLines } from "../../../../../core/text/markdown.ts";
import { lineKinds } from "../../../../../core/text/markdown-blocks.ts";
import { plainText } from "../../../../../core/text/terminal.ts";
import { indentOf, oneLine } from "../../../../../core/text/text.ts";
import { PLAN_LINES_MAX } from "../../../limits.ts";
import { type PlanStatus, planTooLarge } from "../../plan.ts";
import { type Legend, legendIn, statusOfBox } from "./boxes.ts";

export interface Line {
  number: number;
  indent: number;
  kind: "checkbox" | "bullet" | "heading" | "text" | "code" | "blank";
  /** The line without its bullet, number, checkbox or the marks of a heading. */
  text: string;
  raw: string;
  /** What its checkbox says. */
  status?: PlanStatus;
  /** Of a heading, from 1 to 6. */
  level?: number;
}

const BULLET = /(?<bullet>[-*+•–]|\d{1,9}[.)])(?:\s+|$|(?=\[[ xX]?\]))/u;
/** The start of a link, `[x](…)`, is not a checkbox. */
const BOX = /(?<box>\[\s*(?:[xX✓✔~/>?!-]\s*)?\](?!\()|[☐☑☒✅])\s*/u;
/** A bullet or number, a checkbox, or both, as in `1. `, `[x] ` or `- [ ] `. */
const MARKER = new RegExp(`^(?:${BULLET.source})?(?:${BOX.source})?`, "u");
const QUOTED_ITEM = /^(?:> ?)+(?= *[-*+] \[)/gm;
/**
 * The underline of a heading. Markdown also allows dashes, but in a plain plan those separate groups of
 * tasks.
 */
const UNDERLINE = /^={3,}\s*$/;
const HEADING = /^#{1,6}(?=\s|$)/;
const RULE = /^([-*_=]\s*){3,}$/;
const LEADING_COMMENT = /^\s*<!--.*?-->/;
const COMMENT_END = /^.*?-->/;
const TAB_COLUMNS = 4;
export const SENTENCE_END = /[.:!?。]\W{0,2}$/;

export function readLines(source: string): Line[] {
  const all = withoutFrontMatter(splitLines(plainText(source).replace(QUOTED_ITEM, "")));
  if (all.length > PLAN_LINES_MAX) throw planTooLarge(PLAN_LINES_MAX, "lines");
  const { kinds } = lineKinds(all, { knowsComments: true });
  const legend = legendIn(all.filter((_, index) => kinds[index] === "prose").join("\n"));
  return all.map((text, index): Line => {
    // A line on which words follow the end of a comment is prose, and loses only the comment.
    const continuesComment = kinds[index - 1] === "comment" && !all[index - 1]?.includes("-->");
    const raw =
      kinds[index] === "comment" ? "" : text.replace(continuesComment ? COMMENT_END : LEADING_COMMENT, "");
    const content = raw.trim();
    const indent = raw.slice(0, indentOf(raw)).replaceAll("\t", " ".repeat(TAB_COLUMNS)).length;
    const line = { number: index + 1, indent, raw, text: content };
    if (kinds[index] === "fence" || kinds[index] === "code")
      return { ...line, kind: content ? "code" : "blank" };
    if (UNDERLINE.test(all[index + 1] ?? "")) return { ...line, kind: "heading", level: 1 };
    return { ...line, ...classify(content, legend) };
  });
}

/** Reads the checkbox, if any, at the start of a heading's text. */
export function leadingBox(text: string): Pick<Line, "text" | "status"> {
  const line = classify(text);
  return line.kind === "checkbox" ? { text, ...line } : { text };
}

/** The texts of the lines that are not code. */
export const proseOf = (lines: readonly Line[]): string[] =>
  lines.filter(({ kind }) => kind !== "code").map(({ text }) => text);

/** The indent that all lines share. */
export function marginOf(lines: readonly Line[]): number {
  const nonBlank = lines.filter(({ raw }) => raw.trim());
  return nonBlank.reduce((least, { indent }) => Math.min(least, indent), Number.POSITIVE_INFINITY);
}

/** Joins lines and removes only their margin, so that code among them keeps its structure. */
export function dedented(lines: readonly Line[]): string {
  const margin = marginOf(lines);
  return lines
    .map(({ raw, indent }) => (raw.trim() ? " ".repeat(indent - margin) + raw.trim() : ""))
    .join("\n")
    .trim();
}

/**
 * Replaces front matter with blank lines, so that line numbers stay right. A block between `---` lines counts
 * only if it starts with a key, since otherwise the dashes separate groups of tasks.
 */
function withoutFrontMatter(lines: string[]): string[] {
  const found = findFrontMatter(lines);
  return found?.end !== undefined && /^\w+:/.test(lines[found.start] ?? "")
    ? lines.fill("", 0, found.end + 1)
    : lines;
}

function classify(content: string, legend?: Legend): Pick<Line, "kind"> & Partial<Line> {
  const level = HEADING.exec(content)?.[0].length;
  if (level) return { kind: "heading", level, text: content.slice(level).replace(/ #+$/, "").trim() };
  const { 0: marker = "", groups: { bullet, box } = {} } = MARKER.exec(content) ?? {};
  const text = content.slice(marker.length);
  if (!oneLine(text) || RULE.test(content)) return { kind: "blank", raw: "" };
  if (box) return { kind: "checkbox", text, status: statusOfBox(box, text, legend) };
  return { kind: bullet ? "bullet" : "text", text };
}
