// Edits to a pitfall file's text. People write these files too, so each edit leaves all other lines as they
// are.
import { inline, lineEndOf } from "../../../core/text/markdown.ts";
import { timeText } from "../../../core/time/written-time.ts";
import {
  PITFALL_FORMAT,
  type PitfallHit,
  type PitfallSection,
  SECTION_NAMES,
  SECTIONS,
  type VersionRanges,
} from "../pitfall.ts";
import { bodyLines } from "./body.ts";
import { type LineSpan, outlineOf, type PitfallOutline } from "./outline.ts";

export type PitfallEdit = (text: string) => string;

const HITS_HEADING = "Hits";
/**
 * Besides explaining the section, this comment keeps hits four lines away from the section above. If they
 * were closer, git would merge a new hit and an edit of that section as one change.
 */
const HITS_HINT = "<!-- A dated line for each time that it struck again. -->";
const LINK_DEFINITION = /^ {0,3}\[[^\]]+\]: /;

const hintOf = (name: PitfallSection): string => `<!-- ${SECTIONS[name].hint}. -->`;

export function blankPitfall(id: string, title: string, nowMs: number): string {
  const head = [`format: ${PITFALL_FORMAT}`, `id: ${id}`, "status: active", `created: ${timeText(nowMs)}`];
  const sections = SECTION_NAMES.map((name) => `## ${SECTIONS[name].heading}\n\n${hintOf(name)}`);
  return `${[`---\n${head.join("\n")}\n---`, `# ${inline(title)}`, ...sections, `## ${HITS_HEADING}`, HITS_HINT].join("\n\n")}\n`;
}

/**
 * Sets a field of the front matter, keeping any `#` comment and removing repeats of the field. The value goes
 * on one line, so that git's union merge cannot interleave two versions of it.
 */
export const setField =
  (name: string, value: string | VersionRanges): PitfallEdit =>
  (text) => {
    const line = `${name}: ${typeof value === "string" ? value : `{ ${value.map(rangeEntry).join(", ")} }`}`;
    const outline = outlineOf(text);
    const { lines, frontMatter } = outline;
    if (!frontMatter) return spliceLines(text, { start: 0, end: 0 }, ["---", line, "---", ""]);
    const [first = { start: frontMatter.end, end: frontMatter.end }, ...repeats] = spansOfField(
      outline,
      name,
    );
    const comments = lines.slice(first.start, first.end).map((old) => /\s+#.*/.exec(old)?.[0] ?? "");
    const withoutRepeats = repeats.reduceRight((rest, span) => spliceLines(rest, span, []), text);
    return spliceLines(withoutRepeats, first, [line + comments.join("")]);
  };

export const removeField =
  (name: string): PitfallEdit =>
  (text) =>
    spansOfField(outlineOf(text), name).reduceRight((rest, span) => spliceLines(rest, span, []), text);

/** Turns a field of the front matter into a comment, so that it no longer counts but can still be read. */
export const commentOutField =
  (name: string): PitfallEdit =>
  (text) => {
    const outline = outlineOf(text);
    const commented = ({ start, end }: LineSpan): string[] =>
      outline.lines.slice(start, end).map((line) => `# ${line}`);
    return spansOfField(outline, name).reduce((rest, span) => spliceLines(rest, span, commented(span)), text);
  };

/** Sets the `title` field if the front matter has one, and otherwise the top heading. */
export const setTitle =
  (title: string): PitfallEdit =>
  (text) => {
    const { title: heading, frontMatter, lines } = outlineOf(text);
    const start = frontMatter ? frontMatter.end + 1 : 0;
    if (lines.slice(0, start).some((line) => /^title\s*:/i.test(line)))
      return setField("title", JSON.stringify(title))(text);
    if (!heading) return spliceLines(text, { start, end: start }, [`# ${inline(title)}`, ""]);
    return spliceLines(text, { start: heading.at, end: heading.body.start }, [
      `${"#".repeat(heading.level)} ${inline(title)}`,
    ]);
  };

/** Replaces a section's text. A missing section is added above the hits, or else at the end. */
export const setSection =
  (name: PitfallSection, content: string): PitfallEdit =>
  (text) => {
    const outline = outlineOf(text);
    const own = outline.parts.find(({ part }) => part === name);
    const body = ["", ...bodyLines(content), ""];
    const hiddenLines = own
      ? hiddenLinesIn(outline, own.body, name).filter((line) => !body.includes(line))
      : [];
    if (own)
      return spliceLines(text, own.body, hiddenLines.length > 0 ? [...body, ...hiddenLines, ""] : body);
    const hits = outline.parts.find(({ part }) => part === "hits");
    const section = [headingLine(outline, SECTIONS[name].heading), ...body];
    return hits
      ? spliceLines(text, { start: hits.at, end: hits.at }, section)
      : appendLines(text, ["", ...section.slice(0, -1)]);
  };

export const addHit =
  ({ atMs, text: words }: PitfallHit): PitfallEdit =>
  (text) => {
    const outline = outlineOf(text);
    const line = `- ${timeText(atMs)} ${inline(words)}`;
    const body = outline.parts.findLast(({ part }) => part === "hits")?.body;
    if (!body) return appendLines(text, ["", headingLine(outline, HITS_HEADING), "", HITS_HINT, line]);
    const last = indexesIn(body).findLast((index) => outline.lines[index]?.trim());
    const [start, added] = last === undefined ? [body.start, ["", line]] : [last + 1, [line]];
    return spliceLines(text, { start, end: start }, added);
  };

const rangeEntry = ([name, range]: VersionRanges[number]): string =>
  `${/^\w[\w./-]*$/.test(name) ? name : JSON.stringify(name)}: ${JSON.stringify(range)}`;

const indexesIn = ({ start, end }: LineSpan): number[] =>
  Array.from({ length: end - start }, (_, index) => start + index);

const headingLine = ({ parts }: PitfallOutline, heading: string): string =>
  `${"#".repeat(parts[0]?.level ?? 2)} ${heading}`;

/**
 * The lines of each occurrence of a field, with its continuation lines. `fixed_in` also matches `Fixed-in`.
 */
function spansOfField(
  { lines, frontMatter = { start: 0, end: 0 } }: PitfallOutline,
  name: string,
): LineSpan[] {
  const key = new RegExp(`^${name.replace("_", "[ _-]")}\\s*:`, "i");
  return indexesIn(frontMatter)
    .filter((index) => key.test(lines[index] ?? ""))
    .map((start) => {
      let end = start + 1;
      while (end < frontMatter.end && /^(\s+\S|- )/.test(lines[end] ?? "")) end++;
      return { start, end };
    });
}

/**
 * A section's comments and link definitions. They are invisible in rendered Markdown, so whoever replaces the
 * section did not mean to remove them.
 */
function hiddenLinesIn({ lines, kinds }: PitfallOutline, body: LineSpan, name: PitfallSection): string[] {
  return indexesIn(body).flatMap((index) => {
    const line = lines[index] ?? "";
    const isHidden = kinds[index] === "comment" || (kinds[index] === "prose" && LINK_DEFINITION.test(line));
    return isHidden && line.trim() !== hintOf(name) ? line : [];
  });
}

/** Replaces a span of lines. The other lines keep their own line endings, even in a file that mixes them. */
function spliceLines(text: string, { start, end }: LineSpan, lines: readonly string[]): string {
  const [old, lineEnd] = [text.split(/(?<=\n|\r(?!\n))/), lineEndOf(text)];
  const [before, after] = [old.slice(0, start).join(""), old.slice(end).join("")];
  const added = !after && lines.at(-1) === "" ? lines.slice(0, -1) : lines;
  const gap = before && !/[\r\n]$/.test(before) ? lineEnd : "";
  return before + gap + added.map((line) => line + lineEnd).join("") + after;
}

const appendLines = (text: string, lines: readonly string[]): string =>
  spliceLines(text, { start: text.length, end: text.length }, lines);
