// Converts between a section's text and its lines in a pitfall file. Lines that Markdown would read as
// structure are escaped, so that no text written into a section can end it or start another.

import { splitLines, withoutBlankEnds } from "../../../core/text/markdown.ts";
import { lineKinds } from "../../../core/text/markdown-blocks.ts";

/** The start of a heading, a comment, a heading's underline or a conflict marker, escaped or not. */
const STRUCTURE = String.raw`(?=\\*(?:#|<!--|---+\s*$|===+\s*$|<{7}|>{7}))`;
const UNESCAPED = new RegExp(String.raw`^(\s*)${STRUCTURE}`);
const ESCAPED = new RegExp(String.raw`^(\s*)\\${STRUCTURE}`);

/** The lines to write for a text. A code block that the text leaves open is closed. */
export function bodyLines(text: string): string[] {
  const lines = splitLines(text);
  const { kinds, openFence } = lineKinds(lines);
  const escaped = lines.map((line, index) =>
    kinds[index] === "prose" ? line.replace(UNESCAPED, "$1\\") : line,
  );
  return openFence ? [...escaped, openFence] : escaped;
}

/** The reverse of `bodyLines`. It drops HTML comments, such as the hints in a draft's empty sections. */
export function bodyText(lines: readonly string[]): string {
  const { kinds } = lineKinds(lines, { knowsComments: true });
  const kept = lines.flatMap((line, index) => {
    if (kinds[index] === "comment") return [];
    return kinds[index] === "prose" ? line.replace(ESCAPED, "$1") : line;
  });
  return withoutBlankEnds(kept);
}
