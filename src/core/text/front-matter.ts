import { indentOf } from "./text.ts";

/** Indexes of lines. `end` is that of the closing line, and undefined where none follows. */
export interface FrontMatter {
  start: number;
  end: number | undefined;
}

/** The lines of YAML between the dashes at the top of a Markdown file. Blank lines may come before them. */
export function findFrontMatter(lines: readonly string[]): FrontMatter | undefined {
  const opening = lines.findIndex((line) => line.trim() !== "");
  const dashes = lines[opening];
  if (dashes?.trim() !== "---") return undefined;
  // Dashes that are indented further belong to a value of several lines.
  const closes = (line: string): boolean =>
    /^(---|\.\.\.)$/.test(line.trim()) && indentOf(line) <= indentOf(dashes);
  const end = lines.findIndex((line, index) => index > opening && closes(line));
  return { start: opening + 1, end: end < 0 ? undefined : end };
}
