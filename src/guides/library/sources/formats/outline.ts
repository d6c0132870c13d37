// Turns the flat list of headings in a Markdown or HTML source into a title and sections, each with the path
// of headings above it.
import { clip, oneLine } from "../../../../core/text/text.ts";
import { HEADING_CHARS_MAX } from "../limits.ts";
import type { SourceSection } from "../source.ts";

/** A heading and the text up to the next heading. The text before the first heading has level 0. */
export interface OutlinePart {
  level: number;
  heading: string;
  text: string;
}

export interface SourceOutline {
  title: string | undefined;
  sections: SourceSection[];
}

/** `statedTitle` is a title from outside the text, such as front matter or an HTML <title>. */
export function outlineOf(parts: readonly OutlinePart[], statedTitle?: string): SourceOutline {
  const titlePart = titleAmong(parts, statedTitle);
  const sections: SourceSection[] = [];
  let above: { level: number; name: string }[] = [];
  for (const [index, part] of parts.entries()) {
    above = above.filter(({ level }) => level < part.level);
    const name = part === titlePart ? "" : clip(oneLine(part.heading), HEADING_CHARS_MAX);
    if (name) above.push({ level: part.level, name });

    // A heading with neither text nor subsections becomes its own text, so that its words are not lost.
    const hasSubsections = (parts[index + 1]?.level ?? 0) > part.level;
    const text = part.text || (name && !hasSubsections ? part.heading : "");
    if (text) sections.push({ headings: above.map((heading) => heading.name), text });
  }
  if (sections.length === 0 && titlePart) sections.push({ headings: [], text: titlePart.heading });
  return { title: statedTitle || (titlePart && oneLine(titlePart.heading)), sections };
}

function titleAmong(parts: readonly OutlinePart[], statedTitle: string | undefined): OutlinePart | undefined {
  const first = parts.find(({ heading }) => heading.trim());
  if (!statedTitle) return first?.level === 1 ? first : undefined;
  return first && oneLine(first.heading).toLowerCase() === statedTitle.toLowerCase() ? first : undefined;
}
