// Parses a pitfall file. It accepts as much as it can, and reports what is wrong instead of throwing.
import { CONFLICT_MARKER, fromInline } from "../../../core/text/markdown.ts";
import { codeBlocks, type LineKind } from "../../../core/text/markdown-blocks.ts";
import { clip, oneLine } from "../../../core/text/text.ts";
import { leadingTime } from "../../../core/time/written-time.ts";
import { PITFALL_TITLE_CHARS_MAX } from "../limits.ts";
import {
  emptySections,
  type PitfallContent,
  type PitfallHit,
  type PitfallProblem,
  type PitfallSection,
  SECTION_NAMES,
  SECTIONS,
} from "../pitfall.ts";
import { bodyText } from "./body.ts";
import { readFrontMatter } from "./front-matter.ts";
import {
  type LineSpan,
  outlineOf,
  type PitfallHeading,
  type PitfallOutline,
  type PitfallPart,
} from "./outline.ts";

export interface ParsedPitfall {
  /** Undefined if the file has a newer format than this waysign knows. */
  content: PitfallContent | undefined;
  /** Problems that can change how the pitfall matches, such as a bad version range. Recall warns of them. */
  faults: PitfallProblem[];
  /** Problems of form, such as a missing section. Only `pitfall validate` reports these. */
  formProblems: PitfallProblem[];
}

const NEWER_FORMAT = { line: 1, message: "This file has a newer format. Upgrade waysign to use it." };
/** A Markdown block quote, or an indented code block. */
const QUOTED_LINES = /(?:^>.*\n?)+|(?<=\n\n)(?:^(?: {4}|\t).*\n?)+/gm;
const LOOKS_LIKE_ERROR = /: |\b(error|cannot|failed|not found|denied)\b.* /i;
const LIST_ITEM = /^\s?[-*+]\s+(.*)/;

export function parsePitfall(text: string): ParsedPitfall {
  const outline = outlineOf(text);
  const [faults, formProblems]: [PitfallProblem[], PitfallProblem[]] = [brokenLines(outline), []];
  const { isNewer, ...fields } = readFrontMatter(outline, faults);
  if (isNewer) return { content: undefined, faults: [NEWER_FORMAT], formProblems: [] };

  const entries = SECTION_NAMES.map((name) => [name, sectionText(outline, name, formProblems)]);
  const sections = Object.fromEntries(entries) as Record<PitfallSection, string>;
  const title =
    fields.title ?? (outline.title && fromInline(outline.title.text)) ?? firstLineOf(sections.symptom);
  const isIncomplete = fields.status === "active" && emptySections({ sections }).length > 0;
  const content = {
    ...fields,
    title: clip(oneLine(title), PITFALL_TITLE_CHARS_MAX),
    status: isIncomplete ? "draft" : fields.status,
    sections,
    notes: notesOf(outline),
    hits: hitsOf(outline, formProblems),
  };
  return { content, faults, formProblems };
}

/**
 * The pieces of a symptom that may be a tool's output. These are its fenced code blocks. Without any, they
 * are the whole text, its quoted or indented lines, and code spans that read like an error.
 */
export function errorsIn(symptom: string): string[] {
  const blocks = codeBlocks(symptom);
  const quotes = (symptom.match(QUOTED_LINES) ?? []).map((quote) => quote.replace(/^(> ?| {4}|\t)/gm, ""));
  const spans = [...symptom.matchAll(/`([^`\n]+)`/g)].flatMap(([, span = ""]) =>
    LOOKS_LIKE_ERROR.test(span) ? span : [],
  );
  return (blocks.length > 0 ? blocks : [symptom, ...quotes, ...spans]).filter((error) => error.trim());
}

export const firstLineOf = (symptom: string): string => errorsIn(symptom)[0]?.trim().split("\n")[0] ?? "";

const headingsOf = ({ parts }: PitfallOutline, name: PitfallPart): PitfallHeading[] =>
  parts.filter(({ part }) => part === name);

export function conflictIn(lines: readonly string[], kinds: readonly LineKind[]): PitfallProblem[] {
  const marker = lines.findIndex((line, index) => kinds[index] === "prose" && CONFLICT_MARKER.test(line));
  return marker < 0 ? [] : [{ line: marker + 1, message: "A merge conflict is not resolved." }];
}

function brokenLines({ lines, kinds, hasOpenFence }: PitfallOutline): PitfallProblem[] {
  return [
    ...conflictIn(lines, kinds),
    ...(hasOpenFence
      ? [{ line: kinds.lastIndexOf("fence") + 1, message: "This code block is never closed." }]
      : []),
  ];
}

function sectionText(outline: PitfallOutline, name: PitfallSection, formProblems: PitfallProblem[]): string {
  const { heading } = SECTIONS[name];
  const [first, second] = headingsOf(outline, name);
  const texts = headingsOf(outline, name).map(({ body }) =>
    bodyText(outline.lines.slice(body.start, body.end)),
  );
  const text = texts.filter(Boolean).join("\n\n");
  if (!first) formProblems.push({ line: 1, message: `The section "${heading}" is missing.` });
  else if (second)
    formProblems.push({ line: second.at + 1, message: `There is a second section "${heading}".` });
  else if (name === "symptom" && !text)
    formProblems.push({ line: first.at + 1, message: "The symptom is empty." });
  else if (name === "prevention" && /\n\s*(\n|[-*+] )/.test(text))
    formProblems.push({ line: first.at + 1, message: "The rule of prevention must be one line." });
  return text;
}

/** All text outside the front matter, the title and the known sections. */
function notesOf({ lines, parts, frontMatter, title }: PitfallOutline): string {
  const rest = [...lines].fill("", 0, frontMatter ? frontMatter.end + 1 : 0);
  if (title) rest.fill("", title.at, title.body.start);
  for (const { at, body } of parts) rest.fill("", at, body.end);
  return bodyText(rest.filter((line) => line.trim()));
}

function hitsOf(outline: PitfallOutline, formProblems: PitfallProblem[]): PitfallHit[] {
  return headingsOf(outline, "hits")
    .flatMap(({ body }) => entriesIn(outline, body))
    .flatMap(({ at, text }) => {
      const time = leadingTime(text, "utc");
      if (time) return { atMs: time.atMs, text: fromInline(time.rest.replace(/^[\s·:,–—-]+/, "").trim()) };
      formProblems.push({ line: at + 1, message: "A hit must start with its date, as in 2026-01-31." });
      return [];
    });
}

/**
 * The entries of a list, each on one line again if an editor has wrapped it. As in Markdown, the rest of an
 * item need not be indented. A line that starts with a date is an entry even without a bullet.
 */
function entriesIn({ lines, kinds }: PitfallOutline, body: LineSpan): { at: number; text: string }[] {
  const entries: { at: number; text: string }[] = [];
  let open: (typeof entries)[number] | undefined;
  for (let at = body.start; at < body.end; at++) {
    const line = lines[at] ?? "";
    const item = LIST_ITEM.exec(line)?.[1];
    if (kinds[at] !== "prose" || !line.trim()) open = undefined;
    else if (open && item === undefined && !leadingTime(line, "utc")) open.text += ` ${line.trim()}`;
    else if (/^ ?\S/.test(line)) {
      open = { at, text: (item ?? line).trimEnd() };
      entries.push(open);
    }
  }
  return entries;
}
