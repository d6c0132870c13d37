// Reads a Markdown or plain text file as a source.
import { findFrontMatter } from "../../../../core/text/front-matter.ts";
import { withoutBlankEnds } from "../../../../core/text/markdown.ts";
import { lineKinds } from "../../../../core/text/markdown-blocks.ts";
import { oneLine } from "../../../../core/text/text.ts";
import { HEADING_GAP, InvalidDocument, LibraryDocument } from "../../documents/document.ts";
import { statedVisibility } from "../../documents/identity.ts";
import { FRONT_MATTER_CHARS_MAX } from "../limits.ts";
import type { LibrarySource } from "../source.ts";
import { decodeSource } from "./decode.ts";
import type { SourceContent } from "./format.ts";
import { type OutlinePart, outlineOf } from "./outline.ts";

const HASHES = new RegExp(`^ {0,3}(#{1,6})(?:${HEADING_GAP}|$)`);
const SAYS_PRIVATE = /^visibility:[ \t]*["']?private\b/im;
const UNDERLINE = /^ {0,3}(=+|-{2,})[ \t]*$/;
/**
 * The start of a list item, quotation, table, HTML tag, code block or rule. Dashes below such a line do not
 * make it a heading.
 */
const OTHER_BLOCK = /^( {4}|\t| {0,3}([-*+][ \t]|\d+[.)][ \t]|[>|<]|-->|[-=*_`~]{3}))/;

export function readMarkdown(content: SourceContent): LibrarySource {
  return noteOf(content, partsOf);
}

/**
 * Plain text becomes one section, because a line that begins with # is as likely to be a shell comment as a
 * heading.
 */
export function readText(content: SourceContent): LibrarySource {
  return noteOf(content, (lines) => [{ level: 0, heading: "", text: withoutBlankEnds(lines) }]);
}

function noteOf(content: SourceContent, split: (lines: readonly string[]) => OutlinePart[]): LibrarySource {
  const { front, body, isPrivate } = takeFrontMatter(decodeSource(content).split("\n"));
  const { title, sections } = outlineOf(split(body), oneLine(front.field("title")));
  const tags = front.list("tags").map((tag) => tag.replace(/^#/, ""));
  return {
    type: "note",
    address: content.address,
    title: title || content.name,
    sections,
    tags: tags.length > 0 ? tags : undefined,
    author:
      front.field("author") || [...front.list("author"), ...front.list("authors")].join(", ") || undefined,
    published: front.field("published") || front.field("date") || undefined,
    isPrivate: isPrivate || undefined,
  };
}

/**
 * Separates the front matter from the text. What only looks like front matter, such as a paragraph between
 * two rules, stays in the text.
 */
function takeFrontMatter(lines: readonly string[]): {
  front: LibraryDocument;
  body: readonly string[];
  isPrivate?: boolean;
} {
  const without = { front: new LibraryDocument(""), body: lines };
  const found = findFrontMatter(lines);
  if (!found) return without;
  const { start, end = -1 } = found;
  const yaml = lines.slice(start - 1, end + 1).join("\n");
  // `visibility: private` is honoured even in invalid YAML, so that a mistake in another field does not
  // publish the note.
  const unparsed = { ...without, isPrivate: SAYS_PRIVATE.test(yaml) };
  if (end < 0 || yaml.length > FRONT_MATTER_CHARS_MAX) return unparsed;
  try {
    const front = LibraryDocument.parse(yaml);
    return { front, body: lines.slice(end + 1), isPrivate: statedVisibility(front) === "private" };
  } catch (error) {
    if (error instanceof InvalidDocument) return unparsed;
    throw error;
  }
}

function partsOf(lines: readonly string[]): OutlinePart[] {
  const { kinds } = lineKinds(lines, { knowsComments: true });
  let current = { level: 0, heading: "", lines: [] as string[] };
  const parts = [current];
  for (const [index, line] of lines.entries()) {
    const opened = kinds[index] === "prose" && (hashHeading(line) ?? underlinedHeading(line, current.lines));
    if (!opened) {
      current.lines.push(line);
      continue;
    }
    if (UNDERLINE.test(line)) current.lines.pop();
    current = { ...opened, lines: [] };
    parts.push(current);
  }
  return parts.map(({ level, heading, lines }) => ({ level, heading, text: withoutBlankEnds(lines) }));
}

function hashHeading(line: string): Omit<OutlinePart, "text"> | undefined {
  const [opening, hashes] = HASHES.exec(line) ?? [];
  if (!opening || !hashes) return undefined;
  const words = line.slice(opening.length).trim();
  return { level: hashes.length, heading: words.replace(/[ \t]#+$/, "").trimEnd() };
}

/**
 * A setext heading: a line underlined with === or ---. Unlike in CommonMark it must be a single line, because
 * people who put dashes below a longer paragraph mean a horizontal rule.
 */
function underlinedHeading(line: string, before: readonly string[]): Omit<OutlinePart, "text"> | undefined {
  if (!UNDERLINE.test(line)) return undefined;
  const heading = before.at(-1) ?? "";
  if (!heading.trim() || before.at(-2)?.trim() || OTHER_BLOCK.test(heading)) return undefined;
  return { level: line.includes("=") ? 1 : 2, heading: heading.trim() };
}
