// A section's text. Nothing that is written into one can end it, or open another.
import { lineKinds, splitLines, withoutBlankEnds } from "../../base/markdown.ts";

const STRUCTURE = String.raw`(?=\\*(?:#|<!--|---+\s*$|===+\s*$|<{7}|>{7}))`;
const UNESCAPED = new RegExp(String.raw`^(\s*)${STRUCTURE}`);
const ESCAPED = new RegExp(String.raw`^(\s*)\\${STRUCTURE}`);
const COMMENT = /^\s*<!--.*-->\s*$/;

export function bodyLines(text: string): string[] {
  const lines = splitLines(text);
  const { kinds, openFence } = lineKinds(lines);
  const escaped = lines.map((line, index) =>
    kinds[index] === "prose" ? line.replace(UNESCAPED, "$1\\") : line,
  );
  return openFence ? [...escaped, openFence] : escaped;
}

/** Without the hints of a draft, which are comments. */
export function bodyText(lines: readonly string[]): string {
  const { kinds } = lineKinds(lines);
  const kept = lines.flatMap((line, index) => {
    if (kinds[index] !== "prose") return line;
    return COMMENT.test(line) ? [] : line.replace(ESCAPED, "$1");
  });
  return withoutBlankEnds(kept);
}
