// Parses a pitfall file. It accepts as much as it can, and reports what is wrong instead of throwing.
import { CONFLICT_MARKER, fromInline } from "../../../core/text/markdown.ts";
import type { LineKind } from "../../../core/text/markdown-blocks.ts";
import { codeBlocks } from "../../../core/text/markdown-blocks.ts";
import { clip, oneLine } from "../../../core/text/text.ts";
import { leadingTime } from "../../../core/time/written-time.ts";
import { PITFALL_TITLE_CHARS_MAX } from "../limits.ts";
import {
  emptySections,
  type Hit,
  type Problem,
  SECTION_NAMES,
  SECTIONS,
  type Section,
  type Written,
} from "../pitfall.ts";
import { bodyText } from "./body.ts";
import { readFrontMatter } from "./front-matter.ts";
import { type Heading, type Outline, outlineOf, type Part } from "./outline.ts";

export interface Parsed {
  /** Undefined if the file has a newer format than this waysign knows. */
  written: Written | undefined;
  /** Problems that can change how the pitfall matches, such as a bad version range. Recall warns of them. */
  faults: Problem[];
  /** Problems of form, such as a missing section. Only `pitfall validate` reports these. */
  flaws: Problem[];
}

const NEWER = { line: 1, message: "This file has a newer format. Upgrade waysign to use it." };
/** A Markdown block quote, or an indented code block. */
const QUOTED_LINES = /(?:^>.*\n?)+|(?<=\n\n)(?:^(?: {4}|\t).*\n?)+/gm;
const SOUNDS_LIKE_AN_ERROR = /: |\b(error|cannot|failed|not found|denied)\b.* /i;
const LIST_ITEM = /^\s?[-*+]\s+(.*)/;

export function parsePitfall(text: string): Parsed {
  const outline = outlineOf(text);
  const [faults, flaws]: [Problem[], Problem[]] = [brokenLines(outline), []];
  const { isNewer, ...head } = readFrontMatter(outline, faults);
  if (isNewer) return { written: undefined, faults: [NEWER], flaws: [] };

  const entries = SECTION_NAMES.map((name) => [name, sectionText(outline, name, flaws)]);
  const sections = Object.fromEntries(entries) as Record<Section, string>;
  const title =
    head.title ?? (outline.title && fromInline(outline.title.text)) ?? firstLineOf(sections.symptom);
  const isIncomplete = head.status === "active" && emptySections({ sections }).length > 0;
  const written = {
    ...head,
    title: clip(oneLine(title), PITFALL_TITLE_CHARS_MAX),
    status: isIncomplete ? "draft" : head.status,
    sections,
    notes: notesOf(outline),
    hits: hitsOf(outline, flaws),
  };
  return { written, faults, flaws };
}

/**
 * The pieces of a symptom that may be a tool's output. These are its fenced code blocks. Without any, they
 * are the whole text, its quoted or indented lines, and code spans that read like an error.
 */
export function errorsIn(symptom: string): string[] {
  const blocks = codeBlocks(symptom);
  const quotes = (symptom.match(QUOTED_LINES) ?? []).map((quote) => quote.replace(/^(> ?| {4}|\t)/gm, ""));
  const spans = [...symptom.matchAll(/`([^`\n]+)`/g)].flatMap(([, span = ""]) =>
    SOUNDS_LIKE_AN_ERROR.test(span) ? span : [],
  );
  return (blocks.length > 0 ? blocks : [symptom, ...quotes, ...spans]).filter((error) => error.trim());
}

export const firstLineOf = (symptom: string): string => errorsIn(symptom)[0]?.trim().split("\n")[0] ?? "";

const headingsOf = ({ parts }: Outline, name: Part): Heading[] => parts.filter(({ part }) => part === name);

export function conflictIn(lines: readonly string[], kinds: readonly LineKind[]): Problem[] {
  const marker = lines.findIndex((line, index) => kinds[index] === "prose" && CONFLICT_MARKER.test(line));
  return marker < 0 ? [] : [{ line: marker + 1, message: "A merge conflict is not resolved." }];
}

function brokenLines({ lines, kinds, hasOpenFence }: Outline): Problem[] {
  return [
    ...conflictIn(lines, kinds),
    ...(hasOpenFence
      ? [{ line: kinds.lastIndexOf("fence") + 1, message: "This code block is never closed." }]
      : []),
  ];
}

function sectionText(outline: Outline, name: Section, flaws: Problem[]): string {
  const { heading } = SECTIONS[name];
  const [first, second] = headingsOf(outline, name);
  const texts = headingsOf(outline, name).map(({ body }) =>
    bodyText(outline.lines.slice(body.start, body.end)),
  );
  const text = texts.filter(Boolean).join("\n\n");
  if (!first) flaws.push({ line: 1, message: `The section "${heading}" is missing.` });
  else if (second) flaws.push({ line: second.at + 1, message: `There is a second section "${heading}".` });
  else if (name === "symptom" && !text) flaws.push({ line: first.at + 1, message: "The symptom is empty." });
  else if (name === "prevention" && /\n\s*(\n|[-*+] )/.test(text))
    flaws.push({ line: first.at + 1, message: "The rule of prevention must be one line." });
  return text;
}

/** All text outside the front matter, the title and the known sections. */
function notesOf({ lines, parts, frontMatter, title }: Outline): string {
  const rest = [...lines].fill("", 0, frontMatter ? frontMatter.end + 1 : 0);
  if (title) rest.fill("", title.at, title.body.start);
  for (const { at, body } of parts) rest.fill("", at, body.end);
  return bodyText(rest.filter((line) => line.trim()));
}

function hitsOf(outline: Outline, flaws: Problem[]): Hit[] {
  return headingsOf(outline, "hits").flatMap(({ body }) =>
    outline.lines.slice(body.start, body.end).flatMap((line, index) => {
      const item = LIST_ITEM.exec(line)?.[1];
      const time = leadingTime(item ?? line, "utc");
      if (time) return { atMs: time.atMs, text: fromInline(time.rest.replace(/^[\s·:,–—-]+/, "").trim()) };
      // An indented line continues the hit above it, so it needs no date.
      if (/^ ?\S/.test(line) && outline.kinds[body.start + index] === "prose")
        flaws.push({
          line: body.start + index + 1,
          message: "A hit must start with its date, as in 2026-01-31.",
        });
      return [];
    }),
  );
}
