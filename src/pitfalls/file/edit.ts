// Changes to a file's text. Each leaves all other lines as they were written.
import { inline, lineEndOf } from "../../base/markdown.ts";
import { timeText } from "../../base/written-time.ts";
import { type Hit, PITFALL_FORMAT, type Ranges, SECTION_NAMES, SECTIONS, type Section } from "../pitfall.ts";
import { bodyLines } from "./body.ts";
import { type Outline, outlineOf, type Span } from "./outline.ts";

export type Edit = (text: string) => string;

const HITS_HEADING = "Hits";

export function blankPitfall(id: string, title: string, nowMs: number): string {
  const head = [`format: ${PITFALL_FORMAT}`, `id: ${id}`, "status: active", `created: ${timeText(nowMs)}`];
  const sections = SECTION_NAMES.map(
    (name) => `## ${SECTIONS[name].heading}\n\n<!-- ${SECTIONS[name].hint}. -->`,
  );
  return `${[`---\n${head.join("\n")}\n---`, `# ${inline(title)}`, ...sections, `## ${HITS_HEADING}`].join("\n\n")}\n`;
}

export const setField =
  (name: string, value: string | Ranges): Edit =>
  (text) => {
    const written = typeof value === "string" ? [`${name}: ${value}`] : [`${name}:`, ...value.map(rangeLine)];
    const { lines, frontMatter } = outlineOf(text);
    if (!frontMatter) return spliced(text, { start: 0, end: 0 }, ["---", ...written, "---", ""]);
    const key = new RegExp(`^${name.replace("_", "[ _-]")}\\s*:`, "i");
    const starts = indexesIn(frontMatter).filter((index) => key.test(lines[index] ?? ""));
    const spans = starts.map((start) => ({ start, end: endOfField(lines, start, frontMatter.end) }));
    const [first = { start: frontMatter.end, end: frontMatter.end }, ...repeats] = spans;
    const remark = /\s+#.*/.exec(lines[first.start] ?? "")?.[0] ?? "";
    const withoutRepeats = repeats.reduceRight((rest, span) => spliced(rest, span, []), text);
    return spliced(withoutRepeats, first, written.with(0, written[0] + remark));
  };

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

export const setSection =
  (name: Section, content: string): Edit =>
  (text) => {
    const outline = outlineOf(text);
    const own = outline.parts.find(({ part }) => part === name);
    const body = ["", ...bodyLines(content), ""];
    if (own) return spliced(text, own.body, body);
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
    if (!body) return appended(text, ["", headingLine(outline, HITS_HEADING), "", line]);
    const last = indexesIn(body).findLast((index) => outline.lines[index]?.trim());
    const [start, added] = last === undefined ? [body.start, ["", line]] : [last + 1, [line]];
    return spliced(text, { start, end: start }, added);
  };

const rangeLine = ([name, range]: Ranges[number]): string =>
  `  ${/^\w[\w./-]*$/.test(name) ? name : JSON.stringify(name)}: ${JSON.stringify(range)}`;

const indexesIn = ({ start, end }: Span): number[] =>
  Array.from({ length: end - start }, (_, index) => start + index);

const headingLine = ({ parts }: Outline, heading: string): string =>
  `${"#".repeat(parts[0]?.level ?? 2)} ${heading}`;

function endOfField(lines: readonly string[], start: number, limit: number): number {
  let end = start + 1;
  while (end < limit && /^(\s+\S|- )/.test(lines[end] ?? "")) end++;
  return end;
}

/** Every other line keeps its own line end. */
function spliced(text: string, { start, end }: Span, lines: readonly string[]): string {
  const [old, lineEnd] = [text.split(/(?<=\n|\r(?!\n))/), lineEndOf(text)];
  const [before, after] = [old.slice(0, start).join(""), old.slice(end).join("")];
  const added = !after && lines.at(-1) === "" ? lines.slice(0, -1) : lines;
  const gap = before && !/[\r\n]$/.test(before) ? lineEnd : "";
  return before + gap + added.map((line) => line + lineEnd).join("") + after;
}

const appended = (text: string, lines: readonly string[]): string =>
  spliced(text, { start: text.length, end: text.length }, lines);
