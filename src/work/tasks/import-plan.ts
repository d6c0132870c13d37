// Parses a plan for `task import`: one title per line, or a Markdown list or checklist.

import { WaysignError } from "../../core/errors.ts";
import { findFrontMatter } from "../../core/text/front-matter.ts";
import { splitLines } from "../../core/text/markdown.ts";
import { lineKinds } from "../../core/text/markdown-blocks.ts";
import { plainText } from "../../core/text/terminal.ts";
import { oneLine } from "../../core/text/text.ts";
import { DESCRIPTION_CHARS_MAX, PLAN_TASKS_MAX, PREREQUISITES_MAX, TITLE_CHARS_MAX } from "./limits.ts";

export interface PlanItem {
  line: number;
  title: string;
  description: string;
  done: boolean;
  /** The indexes of the items nested under this one, which become its prerequisites. */
  parts: number[];
}

export interface Plan {
  items: PlanItem[];
  /**
   * The line numbers of list items without a checkbox in a checklist. They are treated as notes, not tasks.
   */
  skippedLines: number[];
}

interface Line {
  number: number;
  indent: number;
  kind: "checkbox" | "bullet" | "heading" | "text" | "code" | "blank";
  /** The line without its bullet, number or checkbox. */
  text: string;
  raw: string;
  done: boolean;
}

/**
 * Matches a bullet or number, a checkbox, or both, as in `1. `, `[x] ` or `- [ ] `. The start of a link,
 * `[x](…)`, is not a checkbox.
 */
const MARKER =
  /^(?:(?<bullet>[-*+•–]|\d{1,9}[.)])(?:\s+|$|(?=\[[ xX]?\])))?(?:(?<box>\[\s*[xX✓✔~/>?!-]?\s*\](?!\()|[☐☑☒✅])\s*)?/u;
/** The marks that mean done, including `[-]` for struck out. Others, such as `[~]`, mean work in progress. */
const TICK = /[x✓✔☑☒✅-]/iu;
const QUOTED_ITEM = /^(?:> ?)+(?=\s*[-*+] \[)/gm;
/**
 * The underline of a heading. Markdown also allows dashes, but in a plain plan those separate groups of
 * tasks.
 */
const UNDERLINE = /^={3,}\s*$/;
const HEADING = /^#{1,6}(\s|$)/;
const RULE = /^([-*_=]\s*){3,}$/;
const LEADING_COMMENT = /^\s*<!--.*?-->/;
const COMMENT_END = /^.*?-->/;
const TAB_COLUMNS = 4;

export function parsePlan(source: string): Plan {
  const lines = readLines(source);
  const isItem = itemRule(lines);
  const plan: Plan = { items: [], skippedLines: [] };
  const { items } = plan;
  const notes = new Map<PlanItem, Line[]>();
  let open: { item: PlanItem; line: Line }[] = [];

  for (const line of lines) {
    const last = open.at(-1);
    // As in Markdown, text right below an item continues it, however it is indented.
    const continues = line.kind === "text" && last?.line.number === line.number - 1 && !isItem(line, false);
    if (line.kind !== "blank" && !continues)
      open = open.filter((outer) => outer.line.kind !== "text" && outer.line.indent < line.indent);
    const parent = open.at(-1)?.item;
    if (isItem(line, parent !== undefined)) {
      const item = {
        line: line.number,
        title: oneLine(line.text),
        description: "",
        done: line.done,
        parts: [],
      };
      parent?.parts.push(items.length);
      open.push({ item, line });
      notes.set(item, []);
      if (items.push(item) > PLAN_TASKS_MAX)
        throw refusal(line.number, `a plan has at most ${PLAN_TASKS_MAX} tasks`);
    } else if (parent) notes.get(parent)?.push(line);
    else if (line.kind === "bullet") plan.skippedLines.push(line.number);
  }
  for (const [item, below] of notes) check(Object.assign(item, { description: dedented(below) }));
  return plan;
}

/**
 * Joins lines and removes only the indent that they all share, so that code among them keeps its structure.
 */
function dedented(lines: readonly Line[]): string {
  const nonBlank = lines.filter(({ raw }) => raw.trim());
  const margin = nonBlank.reduce((least, { indent }) => Math.min(least, indent), Number.POSITIVE_INFINITY);
  return lines
    .map(({ raw, indent }) => (raw.trim() ? " ".repeat(indent - margin) + raw.trim() : ""))
    .join("\n")
    .trim();
}

/**
 * Returns the test for which lines are tasks. If the plan has checkboxes, only those are. If it has headings
 * and a list, the list's items are. Otherwise every list item is, and every line of text that is not under
 * one.
 */
function itemRule(lines: readonly Line[]): (line: Line, isNested: boolean) => boolean {
  const has = (kind: Line["kind"]): boolean => lines.some((line) => line.kind === kind);
  if (has("checkbox")) return ({ kind }) => kind === "checkbox";
  if (has("bullet") && has("heading")) return ({ kind }) => kind === "bullet";
  return ({ kind }, isNested) => kind === "bullet" || (kind === "text" && !isNested);
}

function readLines(source: string): Line[] {
  const all = withoutFrontMatter(
    splitLines(plainText(source.replace(/\r\n?/g, "\n")).replace(QUOTED_ITEM, "")),
  );
  const { kinds } = lineKinds(all, { knowsComments: true });
  return all.map((text, index): Line => {
    // A line on which words follow the end of a comment is prose, and loses only the comment.
    const continuesComment = kinds[index - 1] === "comment" && !all[index - 1]?.includes("-->");
    const raw =
      kinds[index] === "comment" ? "" : text.replace(continuesComment ? COMMENT_END : LEADING_COMMENT, "");
    const content = raw.trim();
    const indent = raw
      .slice(0, raw.length - raw.trimStart().length)
      .replaceAll("\t", " ".repeat(TAB_COLUMNS)).length;
    const line = { number: index + 1, indent, raw, text: content, done: false };
    if (kinds[index] === "fence" || kinds[index] === "code")
      return { ...line, kind: content ? "code" : "blank" };
    if (UNDERLINE.test(all[index + 1] ?? "")) return { ...line, kind: "heading" };
    return { ...line, ...classify(content) };
  });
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

function classify(content: string): Pick<Line, "kind"> & Partial<Line> {
  if (HEADING.test(content)) return { kind: "heading" };
  const { 0: marker = "", groups: { bullet, box } = {} } = MARKER.exec(content) ?? {};
  const text = content.slice(marker.length);
  if (!oneLine(text) || RULE.test(content)) return { kind: "blank", raw: "" };
  if (box) return { kind: "checkbox", text, done: TICK.test(box) };
  return { kind: bullet ? "bullet" : "text", text };
}

function check({ line, title, description, parts }: PlanItem): void {
  if (title.length > TITLE_CHARS_MAX) {
    throw refusal(
      line,
      `a title has at most ${TITLE_CHARS_MAX} characters. Indent the rest below a list item`,
    );
  }
  if (description.length > DESCRIPTION_CHARS_MAX) {
    throw refusal(line, `a description has at most ${DESCRIPTION_CHARS_MAX} characters`);
  }
  if (parts.length > PREREQUISITES_MAX)
    throw refusal(line, `an item has at most ${PREREQUISITES_MAX} nested under it`);
}

function refusal(line: number, cause: string): WaysignError {
  return new WaysignError("too_large", {
    message: `Bad plan on line ${line}: ${cause}.`,
    next: "No task was added. Correct the plan, and import it again.",
    details: { line },
  });
}
