// Finds the front matter, title and sections of a pitfall file. Parsing and editing both use this outline, so
// they agree on where each part is.

import { findFrontMatter } from "../../../core/text/front-matter.ts";
import { splitLines } from "../../../core/text/markdown.ts";
import { type LineKind, lineKinds } from "../../../core/text/markdown-blocks.ts";
import type { PitfallSection } from "../pitfall.ts";

export type PitfallPart = PitfallSection | "hits";

/** A range of zero-based line indexes. `end` is exclusive. */
export interface LineSpan {
  start: number;
  end: number;
}

export interface PitfallHeading {
  at: number;
  level: number;
  text: string;
  part: PitfallPart | undefined;
  body: LineSpan;
}

export interface PitfallOutline {
  lines: string[];
  kinds: LineKind[];
  /** The lines between the two `---` lines. */
  frontMatter?: LineSpan;
  title?: PitfallHeading;
  parts: PitfallHeading[];
  /** The sections under headings of the user's own. One inside a part or inside another belongs to that. */
  others: PitfallHeading[];
  hasOpenFence: boolean;
}

/** The headings that are accepted for each part, after `partNamed` has normalised them. */
const PART_NAMES: [PitfallPart, RegExp][] = [
  ["symptom", /^symptoms?$/],
  ["environment", /^environments?$/],
  ["root_cause", /^(root ?)?causes?$/],
  ["solution", /^(solutions?|fix)$/],
  ["dead_ends", /^dead ?ends?$/],
  ["prevention", /^(prevention( rule)?|rule( of prevention)?)$/],
  ["hits", /^hits$/],
];

/** The `=======` of a merge conflict must not be taken for a heading's underline. */
const CONFLICT_DIVIDER_CHARS = 7;

export function outlineOf(text: string): PitfallOutline {
  const lines = splitLines(text);
  const frontMatter = frontMatterOf(lines);
  const bodyStart = frontMatter ? frontMatter.end + 1 : 0;
  const body = lines.map((line, index) => (index < bodyStart ? "" : line));
  const { kinds, openFence } = lineKinds(body, { knowsComments: true });
  const headings = body.flatMap((line, at) =>
    kinds[at] === "prose" ? (headingAt(at, line, body[at + 1]) ?? []) : [],
  );
  const parts = partsAmong(headings);
  const [first] = headings;
  const isAbove = first && (first.level === 1 || first.level < (parts[0]?.level ?? 0));
  const title = isAbove && !first.part ? first : undefined;
  const sections = withBodyEnds(
    parts,
    headings.filter((heading) => heading !== title),
    lines.length,
  );
  return {
    lines,
    kinds,
    frontMatter,
    title,
    parts: sections.filter(({ part }) => part),
    others: sections.filter(({ part }) => !part),
    hasOpenFence: Boolean(openFence),
  };
}

function frontMatterOf(lines: readonly string[]): LineSpan | undefined {
  const found = findFrontMatter(lines);
  return found?.end === undefined ? undefined : { start: found.start, end: found.end };
}

function headingAt(at: number, line: string, next = ""): PitfallHeading | undefined {
  const [, marks, marked = ""] = /^ {0,3}(#{1,6})(?!#)(.*)$/.exec(line) ?? [];
  const text = (marks ? marked.replace(/ #+ ?$/, "") : line).trim();
  const part = partNamed(text);
  const heading = (level: number, lineCount: number): PitfallHeading => ({
    at,
    level,
    text,
    part,
    body: { start: at + lineCount, end: 0 },
  });
  if (marks) return part || /^\s/.test(marked) ? heading(marks.length, 1) : undefined;
  if (text && /^={3,}\s*$/.test(next) && next.trim().length !== CONFLICT_DIVIDER_CHARS) return heading(1, 2);
  // Text above a line of dashes is a heading only if it names a part. Other text there is more often a
  // paragraph followed by a horizontal rule.
  return part && /^(-{3,}|={3,})\s*$/.test(next) ? heading(2, 2) : undefined;
}

/**
 * Ignores numbers, emphasis, colons and a remark in brackets: `2. **Root cause** (probably):` is accepted.
 */
function partNamed(heading: string): PitfallPart | undefined {
  const words =
    (heading.split("(")[0] ?? "")
      .toLowerCase()
      .match(/\p{L}+/gu)
      ?.join(" ") ?? "";
  return PART_NAMES.find(([, name]) => name.test(words))?.[0];
}

/**
 * Picks the headings that start a part. If a name is used at several levels, only the highest counts: a `###
 * Solution` under "Dead ends" belongs to that section when the file also has a `## Solution`.
 */
function partsAmong(headings: readonly PitfallHeading[]): PitfallHeading[] {
  const highest = new Map<PitfallPart | undefined, number>();
  for (const { part, level } of headings) highest.set(part, Math.min(level, highest.get(part) ?? level));
  return headings.filter(({ part, level }) => part && level === highest.get(part));
}

/**
 * Divides the file into sections. Each ends at the next part, or at the next heading of the same or a higher
 * level.
 */
function withBodyEnds(
  parts: readonly PitfallHeading[],
  headings: readonly PitfallHeading[],
  lineCount: number,
): PitfallHeading[] {
  const [starts, sections] = [new Set(parts), [] as PitfallHeading[]];
  for (const heading of headings) {
    const open = sections.at(-1);
    if (open && !starts.has(heading) && heading.level > open.level) continue;
    if (open) open.body.end = heading.at;
    const part = starts.has(heading) ? heading.part : undefined;
    sections.push({ ...heading, part, body: { ...heading.body, end: lineCount } });
  }
  return sections;
}
