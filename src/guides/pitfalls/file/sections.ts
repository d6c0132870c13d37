// Lists all of a pitfall file's text for a reader: the known sections and the user's own, in the file's order.
import { fromInline } from "../../../core/text/markdown.ts";
import { bodyText } from "./body.ts";
import { outlineOf, type PitfallPart } from "./outline.ts";

export interface PitfallFileSection {
  /** Null for the text above the first section. */
  heading: string | null;
  /** Which of the known sections this is, if any. */
  part: PitfallPart | null;
  text: string;
}

export function sectionsIn(fileText: string): PitfallFileSection[] {
  const { lines, frontMatter, title, parts, others } = outlineOf(fileText);
  const headings = [...parts, ...others].sort((first, second) => first.at - second.at);
  const above = lines.slice(0, headings[0]?.at).fill("", 0, frontMatter ? frontMatter.end + 1 : 0);
  if (title) above.fill("", title.at, title.body.start);
  const intro = bodyText(above);
  return [
    ...(intro ? [{ heading: null, part: null, text: intro }] : []),
    ...headings.map(({ text: heading, part = null, body }) => ({
      heading: fromInline(heading),
      part,
      text: bodyText(lines.slice(body.start, body.end)),
    })),
  ];
}
