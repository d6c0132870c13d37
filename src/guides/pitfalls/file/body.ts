// A section's text. Nothing that is written into one can end it, or open another.

import { splitLines, withoutBlankEnds } from "../../../core/text/markdown.ts";
import { lineKinds } from "../../../core/text/markdown-blocks.ts";

const STRUCTURE = String.raw`(?=\\*(?:#|<!--|---+\s*$|===+\s*$|<{7}|>{7}))`;
const UNESCAPED = new RegExp(String.raw`^(\s*)${STRUCTURE}`);
const ESCAPED = new RegExp(String.raw`^(\s*)\\${STRUCTURE}`);

export function bodyLines(text: string): string[] {
  const lines = splitLines(text);
  const { kinds, openFence } = lineKinds(lines);
  const escaped = lines.map((line, index) =>
    kinds[index] === "prose" ? line.replace(UNESCAPED, "$1\\") : line,
  );
  return openFence ? [...escaped, openFence] : escaped;
}

/** Without comments, such as the hints of a draft. */
export function bodyText(lines: readonly string[]): string {
  const { kinds } = lineKinds(lines, { knowsComments: true });
  const kept = lines.flatMap((line, index) => {
    if (kinds[index] === "comment") return [];
    return kinds[index] === "prose" ? line.replace(ESCAPED, "$1") : line;
  });
  return withoutBlankEnds(kept);
}
