// A Markdown file with front matter, a title and sections. What waysign does not know of it stays as it is.

import { Document, isMap, isScalar, isSeq, parseDocument } from "yaml";
import { findFrontMatter } from "../../../core/text/front-matter.ts";
import { fromInline, inline, splitLines, withoutBlankEnds } from "../../../core/text/markdown.ts";
import { lineKinds } from "../../../core/text/markdown-blocks.ts";
import { oneLine } from "../../../core/text/text.ts";

export interface Section {
  heading: string;
  body: string;
}

export type FieldValue = string | readonly string[] | Record<string, string> | undefined;

/** Its message completes the file's name. */
export class PageFault extends Error {}

/** After a heading's marks. Some keyboards give a no-break or a full-width space there. */
export const HEADING_GAP = "[ \t\u00a0\u3000]";
const UPPER_HEADING = new RegExp(`^ {0,3}#{1,2}(?=${HEADING_GAP})`);

/** Without types, or a tag such as 3.10 would be 3.1. */
const YAML = { schema: "failsafe" } as const;

const textOf = (node: unknown): string => (isScalar(node) ? String(node.value ?? "").trim() : "");
const comparable = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

export class Page {
  title: string;
  /** Between the title and the first section. */
  intro = "";
  sections: Section[] = [];
  readonly #front: Document;

  constructor(title: string, front: Document = new Document({}, YAML)) {
    this.title = title;
    this.#front = front;
  }

  static parse(text: string): Page {
    const { front, lines } = splitFrontMatter(splitLines(text));
    const { intro, sections } = splitAt(2, lines.join("\n"));
    const {
      intro: before,
      sections: [top, ...others],
    } = splitAt(1, intro);
    const page = new Page(top?.heading ?? "", front);
    const rest = others.map(({ heading, body }) => `# ${inline(heading)}\n\n${body}`);
    page.intro = [before, top?.body, ...rest].filter(Boolean).join("\n\n");
    page.sections = sections;
    return page;
  }

  field(name: string): string {
    return textOf(this.#pair(name)?.value);
  }

  /** A list, or one text with commas. */
  list(name: string): string[] {
    const node = this.#pair(name)?.value;
    const items = isSeq(node) ? node.items.map(textOf) : textOf(node).split(",");
    return items.map((item) => item.trim()).filter(Boolean);
  }

  map(name: string): Record<string, string> {
    const node = this.#pair(name)?.value;
    return Object.fromEntries(
      isMap(node) ? node.items.map(({ key, value }) => [textOf(key), textOf(value)]) : [],
    );
  }

  /** Undefined removes a field. */
  setFields(fields: Record<string, FieldValue>): void {
    for (const [name, value] of Object.entries(fields)) {
      const key = this.#pair(name)?.key ?? name;
      if (value === undefined) this.#front.delete(key);
      else this.#front.set(key, this.#front.createNode(value, { flow: Array.isArray(value) }));
    }
  }

  section(heading: string): Section | undefined {
    return this.sections.find((section) => hasHeading(section, heading));
  }

  /** A new one goes before `before`, where there is such a section, and else last. */
  setSection(heading: string, body: string, before?: string): void {
    const known = this.section(heading);
    const next = this.sections.findIndex((section) => before !== undefined && hasHeading(section, before));
    if (known) known.body = body;
    else this.sections.splice(next < 0 ? this.sections.length : next, 0, { heading, body });
  }

  toString(): string {
    const front = `---\n${this.#front.toString({ lineWidth: 0, flowCollectionPadding: false })}---`;
    const title = this.title && `# ${inline(this.title)}`;
    return `${[front, title, this.intro, joinAt(2, this.sections)].filter(Boolean).join("\n\n")}\n`;
  }

  #pair(name: string) {
    const { contents } = this.#front;
    const pairs = isMap(contents) ? contents.items : [];
    return pairs.find(
      ({ key }) => comparable(isScalar(key) ? textOf(key) : String(key)) === comparable(name),
    );
  }
}

export const hasHeading = (section: Section, heading: string): boolean =>
  comparable(section.heading) === comparable(heading);

/** Front matter that cannot be read may have said "private", so it is a fault and not text. */
function splitFrontMatter(all: readonly string[]): { front?: Document; lines: readonly string[] } {
  const found = findFrontMatter(all);
  if (!found) return { lines: all };
  const { start, end } = found;
  if (end === undefined) throw new PageFault("has front matter that never ends");
  const front = parseDocument(all.slice(start, end).join("\n").replaceAll("\t", "  "), YAML);
  if (front.errors.length > 0 || !(front.contents === null || isMap(front.contents)))
    throw new PageFault("has front matter that is not valid YAML");
  return { front: front.contents ? front : undefined, lines: all.slice(end + 1) };
}

/** By the headings of one level. A fence that is never closed hides none. */
export function splitAt(level: number, text: string): { intro: string; sections: Section[] } {
  const lines = text.split("\n");
  const { kinds, openFence } = lineKinds(lines);
  const mark = new RegExp(`^ {0,3}#{${level}}${HEADING_GAP}`);
  const parts = [{ heading: "", lines: [] as string[] }];
  for (const [index, line] of lines.entries()) {
    const isHeading = (openFence !== undefined || kinds[index] === "prose") && mark.test(line);
    if (isHeading) parts.push({ heading: fromInline(line.replace(mark, "").trim()), lines: [] });
    else parts.at(-1)?.lines.push(line);
  }
  const [intro, ...sections] = parts.map(({ heading, lines }) => ({
    heading,
    body: withoutBlankEnds(lines),
  }));
  return { intro: intro?.body ?? "", sections };
}

export function joinAt(level: number, sections: readonly Section[]): string {
  return sections
    .flatMap(({ heading, body }) => [`${"#".repeat(level)} ${inline(oneLine(heading))}`, body])
    .filter(Boolean)
    .join("\n\n");
}

/** Somebody's Markdown as the body of one section, which it can neither end nor leave open. */
export function asBody(text: string): string {
  const lines = splitLines(text.trim());
  const { kinds, openFence } = lineKinds(lines);
  const demoted = lines.map((line, index) =>
    kinds[index] === "prose" ? line.replace(UPPER_HEADING, "###") : line,
  );
  return [...demoted, ...(openFence ? [openFence] : [])].join("\n");
}

export const unquoted = (text: string): string => text.replace(/^ {0,3}> ?/gm, "");
