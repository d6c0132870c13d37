import { ERROR_MARK, GAP } from "../collection/error-words.ts";
import { NEIGHBOUR_LINES } from "../limits.ts";
import { indentOf } from "../lines/output-lines.ts";

/** A host cuts long output at a character, so the lines on both sides of its mark are fragments. */
const HOST_CUT =
  /^(.*?)\n{0,2}(?:\.{3} ?\[?|…)\d+ (?:characters|chars|tokens|bytes) truncated(?:\]? ?\.{3}|…)\n{0,2}(.*)$/gm;

/** A routine line of a log, which another stream or thread may write in the middle of a report. */
const LOG_LINE = /^\[?(?:INFO|DEBUG|TRACE)\b\]?:? /;

/** What a CI service prints before and after the step itself. */
const CI_SECTIONS: readonly (readonly [opening: RegExp, closing: RegExp])[] = [
  [/^##\[group\]Run /, /^##\[endgroup\]/],
  [/^Post job cleanup\.$/, /^Cleaning up orphan processes$/],
];

/** make's complaint behind other words. `gmake`, `x-make` and `/bin/make` are its own names. */
const JOINED_COMPLAINT = /(?=make(?:\[\d+\])?: \*\*\* \[)(?<=[^\s/-])(?<!(?:^|[\s/])(?:g|re))/;

/** A program that ends without a newline leaves its last line open for make. */
export function splitJoinedLines(lines: string[]): string[] {
  return lines.flatMap((line) => (line.includes(": *** [") ? line.split(JOINED_COMPLAINT) : line));
}

export function mendHostCuts(text: string): string {
  if (!text.includes(" truncated")) return text;
  const unlessFragment = (line: string) => (line.search(ERROR_MARK) >= 0 ? [line] : []);
  return text.replace(HOST_CUT, (_cut, before: string, after: string) =>
    [...unlessFragment(before), GAP, ...unlessFragment(after)].join("\n"),
  );
}

/** A report's lines belong together, and the readers should find them so. */
export function removeInterleavedLog(lines: string[]): string[] {
  const isInReport = (index: number) => {
    const [before = "", after = ""] = [lines[index - 1], lines[index + 1]];
    if (indentOf(before) > 0 || indentOf(after) > 0) return true;
    const above = lines.slice(Math.max(0, index - NEIGHBOUR_LINES), index);
    return !LOG_LINE.test(before) && above.some((line) => line.search(ERROR_MARK) >= 0);
  };
  return lines.filter((line, index) => !(LOG_LINE.test(line) && isInReport(index)));
}

export function removeCiSections(lines: string[]): string[] {
  return CI_SECTIONS.reduce(removeSections, lines);
}

/** A section that never closes stays, since its end is unknown. */
function removeSections(lines: string[], [opening, closing]: readonly [RegExp, RegExp]): string[] {
  const kept: string[] = [];
  let openedAt: number | undefined;
  for (const line of lines) {
    if (openedAt === undefined && opening.test(line)) openedAt = kept.length;
    kept.push(line);
    if (openedAt === undefined || !closing.test(line)) continue;
    kept.length = openedAt;
    openedAt = undefined;
  }
  return kept;
}
