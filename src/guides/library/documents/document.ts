// Parses and prints a library document: a Markdown file with YAML front matter, a `#` title and `##`
// sections. People edit these files, so fields and sections that waysign does not know are preserved.

import { Document, isMap, isScalar, isSeq, parseDocument } from "yaml";
import { findFrontMatter } from "../../../core/text/front-matter.ts";
import { fromInline, inline, splitLines, withoutBlankEnds } from "../../../core/text/markdown.ts";
import { lineKinds } from "../../../core/text/markdown-blocks.ts";
import { oneLine } from "../../../core/text/text.ts";

export interface DocumentSection {
  heading: string;
  body: string;
}

/** A section of a card, topic or trace as a person reads it, with the form in which searches find it, if any. */
export interface FileSection extends DocumentSection {
  under?: string;
  remark?: string;
  indexed?: DocumentSection;
  cites?: string[];
}

export type FrontMatterValue = string | readonly string[] | Record<string, string> | undefined;

/**
 * A file cannot be used as a document. The message follows the file's name: "… has front matter that never
 * ends".
 */
export class InvalidDocument extends Error {}

/** The space after a heading's `#` marks. Some keyboards produce a no-break or a full-width space there. */
export const HEADING_GAP = "[ \t\u00a0\u3000]";
const TOP_LEVEL_HEADING = new RegExp(`^ {0,3}#{1,2}(?=${HEADING_GAP})`);

/**
 * The failsafe schema reads every value as a string. Otherwise a tag such as 3.10 would become the number
 * 3.1.
 */
const YAML = { schema: "failsafe" } as const;

const textOf = (node: unknown): string => (isScalar(node) ? String(node.value ?? "").trim() : "");
/** Headings and field names are compared without regard to case and punctuation. */
const normalisedName = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

export class LibraryDocument {
  title: string;
  /** The text between the title and the first section. */
  intro = "";
  sections: DocumentSection[] = [];
  readonly #front: Document;

  constructor(title: string, front: Document = new Document({}, YAML)) {
    this.title = title;
    this.#front = front;
  }

  static parse(text: string): LibraryDocument {
    const { front, lines } = splitFrontMatter(splitLines(text));
    const { intro, sections } = splitAtHeadings(2, lines.join("\n"));
    const {
      intro: before,
      sections: [top, ...others],
    } = splitAtHeadings(1, intro);
    const document = new LibraryDocument(top?.heading ?? "", front);
    const rest = others.map(({ heading, body }) => `# ${inline(heading)}\n\n${body}`);
    document.intro = [before, top?.body, ...rest].filter(Boolean).join("\n\n");
    document.sections = sections;
    return document;
  }

  /** The value of a front matter field, or "" if there is none. */
  field(name: string): string {
    return textOf(this.#pair(name)?.value);
  }

  /** Reads a front matter field that is a YAML list or a comma-separated string. */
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

  /** Sets front matter fields. A value of undefined removes the field. */
  setFields(fields: Record<string, FrontMatterValue>): void {
    for (const [name, value] of Object.entries(fields)) {
      const key = this.#pair(name)?.key ?? name;
      if (value === undefined) this.#front.delete(key);
      else this.#front.set(key, this.#front.createNode(value, { flow: Array.isArray(value) }));
    }
  }

  section(heading: string): DocumentSection | undefined {
    return this.sections.find((section) => hasHeading(section, heading));
  }

  /**
   * Replaces a section's body, or adds the section: ahead of the one headed `before` if that exists, or else
   * at the end.
   */
  setSection(heading: string, body: string, before?: string): void {
    const known = this.section(heading);
    const next = this.sections.findIndex((section) => before !== undefined && hasHeading(section, before));
    if (known) known.body = body;
    else this.sections.splice(next < 0 ? this.sections.length : next, 0, { heading, body });
  }

  toString(): string {
    const front = `---\n${this.#front.toString({ lineWidth: 0, flowCollectionPadding: false })}---`;
    const title = this.title && `# ${inline(this.title)}`;
    return `${[front, title, this.intro, joinWithHeadings(2, this.sections)].filter(Boolean).join("\n\n")}\n`;
  }

  #pair(name: string) {
    const { contents } = this.#front;
    const pairs = isMap(contents) ? contents.items : [];
    return pairs.find(
      ({ key }) => normalisedName(isScalar(key) ? textOf(key) : String(key)) === normalisedName(name),
    );
  }
}

export const hasHeading = (section: DocumentSection, heading: string): boolean =>
  normalisedName(section.heading) === normalisedName(heading);

/**
 * Broken front matter is an error, and is not read as text: it may have said `visibility: private`, and
 * without that field the document would be shared.
 */
function splitFrontMatter(all: readonly string[]): { front?: Document; lines: readonly string[] } {
  const found = findFrontMatter(all);
  if (!found) return { lines: all };
  const { start, end } = found;
  if (end === undefined) throw new InvalidDocument("has front matter that never ends");
  const front = parseDocument(all.slice(start, end).join("\n").replaceAll("\t", "  "), YAML);
  if (front.errors.length > 0 || !(front.contents === null || isMap(front.contents)))
    throw new InvalidDocument("has front matter that is not valid YAML");
  return { front: front.contents ? front : undefined, lines: all.slice(end + 1) };
}

/**
 * Splits text at its headings of one level. Headings inside code are ignored, unless a code fence is never
 * closed: then all count, so that one stray fence cannot swallow the rest of the document.
 */
export function splitAtHeadings(level: number, text: string): { intro: string; sections: DocumentSection[] } {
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

export function joinWithHeadings(level: number, sections: readonly DocumentSection[]): string {
  return sections
    .flatMap(({ heading, body }) => [`${"#".repeat(level)} ${inline(oneLine(heading))}`, body])
    .filter(Boolean)
    .join("\n\n");
}

/**
 * Makes Markdown safe to use as the body of one section. Its `#` and `##` headings become `###`, so that they
 * do not end the section, and an open code fence is closed.
 */
export function asSectionBody(text: string): string {
  const lines = splitLines(text.trim());
  const { kinds, openFence } = lineKinds(lines);
  const demoted = lines.map((line, index) =>
    kinds[index] === "prose" ? line.replace(TOP_LEVEL_HEADING, "###") : line,
  );
  return [...demoted, ...(openFence ? [openFence] : [])].join("\n");
}

export const unquoted = (text: string): string => text.replace(/^ {0,3}> ?/gm, "");
