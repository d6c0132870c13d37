// Edits to a pitfall file's text. People write these files too, so each edit leaves all other lines as they
// are.
import { inline, lineEndOf } from "../../../core/text/markdown.ts";
import { timeText } from "../../../core/time/written-time.ts";
import { type Hit, PITFALL_FORMAT, type Ranges, SECTION_NAMES, SECTIONS, type Section } from "../pitfall.ts";
import { bodyLines } from "./body.ts";
import { type Outline, outlineOf, type Span } from "./outline.ts";

export type Edit = (text: string) => string;

const HITS_HEADING = "Hits";
/**
 * Besides explaining the section, this comment keeps hits four lines away from the section above. If they
 * were closer, git would merge a new hit and an edit of that section as one change.
 */
const HITS_HINT = "<!-- A dated line for each time that it struck again. -->";
const LINK_DEFINITION = /^ {0,3}\[[^\]]+\]: /;

const hintOf = (name: Section): string => `<!-- ${SECTIONS[name].hint}. -->`;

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
  (name: string, value: string | Ranges): Edit =>
  (text) => {
    const line = `${name}: ${typeof value === "string" ? value : `{ ${value.map(rangeEntry).join(", ")} }`}`;
    const outline = outlineOf(text);
    const { lines, frontMatter } = outline;
    if (!frontMatter) return spliced(text, { start: 0, end: 0 }, ["---", line, "---", ""]);
    const [first = { start: frontMatter.end, end: frontMatter.end }, ...repeats] = spansOfField(
      outline,
      name,
    );
    const remarks = lines.slice(first.start, first.end).map((old) => /\s+#.*/.exec(old)?.[0] ?? "");
    const withoutRepeats = repeats.reduceRight((rest, span) => spliced(rest, span, []), text);
    return spliced(withoutRepeats, first, [line + remarks.join("")]);
  };

/** Turns a field of the front matter into a comment, so that it no longer counts but can still be read. */
export const withdrawField =
  (name: string): Edit =>
  (text) => {
    const outline = outlineOf(text);
    const commented = ({ start, end }: Span): string[] =>
      outline.lines.slice(start, end).map((line) => `# ${line}`);
    return spansOfField(outline, name).reduce((rest, span) => spliced(rest, span, commented(span)), text);
  };

/** Sets the `title` field if the front matter has one, and otherwise the top heading. */
export const setTitle =
  (title: string): Edit =>
  (text) => {
    const { title: heading, frontMatter, lines } = outlineOf(text);
    const start = frontMatter ? frontMatter.end + 1 : 0;
    if (lines.slice(0, start).some((line) => /^title\s*:/i.test(line)))
      return setField("title", JSON.stringify(title))(text);
    if (!heading) return spliced(text, { start, end: start }, [`# ${inline(title)}`, ""]);
    return spliced(text, { start: heading.at, end: heading.body.start }, [
      `${"#".repeat(heading.level)} ${inline(title)}`,
    ]);
  };

/** Replaces a section's text. A missing section is added above the hits, or else at the end. */
export const setSection =
  (name: Section, content: string): Edit =>
  (text) => {
    const outline = outlineOf(text);
    const own = outline.parts.find(({ part }) => part === name);
    const body = ["", ...bodyLines(content), ""];
    const asides = own ? asidesIn(outline, own.body, name).filter((line) => !body.includes(line)) : [];
    if (own) return spliced(text, own.body, asides.length > 0 ? [...body, ...asides, ""] : body);
    const hits = outline.parts.find(({ part }) => part === "hits");
    const section = [headingLine(outline, SECTIONS[name].heading), ...body];
    return hits
      ? spliced(text, { start: hits.at, end: hits.at }, section)
      : appended(text, ["", ...section.slice(0, -1)]);
  };

export const addHit =
  ({ atMs, text: words }: Hit): Edit =>
  (text) => {
    const outline = outlineOf(text);
    const line = `- ${timeText(atMs)} ${inline(words)}`;
    const body = outline.parts.findLast(({ part }) => part === "hits")?.body;
    if (!body) return appended(text, ["", headingLine(outline, HITS_HEADING), "", HITS_HINT, line]);
    const last = indexesIn(body).findLast((index) => outline.lines[index]?.trim());
    const [start, added] = last === undefined ? [body.start, ["", line]] : [last + 1, [line]];
    return spliced(text, { start, end: start }, added);
  };

const rangeEntry = ([name, range]: Ranges[number]): string =>
  `${/^\w[\w./-]*$/.test(name) ? name : JSON.stringify(name)}: ${JSON.stringify(range)}`;

const indexesIn = ({ start, end }: Span): number[] =>
  Array.from({ length: end - start }, (_, index) => start + index);

const headingLine = ({ parts }: Outline, heading: string): string =>
  `${"#".repeat(parts[0]?.level ?? 2)} ${heading}`;

/**
 * The lines of each occurrence of a field, with its continuation lines. `fixed_in` also matches `Fixed-in`.
 */
function spansOfField({ lines, frontMatter = { start: 0, end: 0 } }: Outline, name: string): Span[] {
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
function asidesIn({ lines, kinds }: Outline, body: Span, name: Section): string[] {
  return indexesIn(body).flatMap((index) => {
    const line = lines[index] ?? "";
    const isAside = kinds[index] === "comment" || (kinds[index] === "prose" && LINK_DEFINITION.test(line));
    return isAside && line.trim() !== hintOf(name) ? line : [];
  });
}

/** Replaces a span of lines. The other lines keep their own line endings, even in a file that mixes them. */
function spliced(text: string, { start, end }: Span, lines: readonly string[]): string {
  const [old, lineEnd] = [text.split(/(?<=\n|\r(?!\n))/), lineEndOf(text)];
  const [before, after] = [old.slice(0, start).join(""), old.slice(end).join("")];
  const added = !after && lines.at(-1) === "" ? lines.slice(0, -1) : lines;
  const gap = before && !/[\r\n]$/.test(before) ? lineEnd : "";
  return before + gap + added.map((line) => line + lineEnd).join("") + after;
}

const appended = (text: string, lines: readonly string[]): string =>
  spliced(text, { start: text.length, end: text.length }, lines);
