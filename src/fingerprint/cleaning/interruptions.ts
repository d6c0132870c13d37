// Repairs output that something other than the failing program has interrupted: a host's truncation, log
// lines of another thread, a CI service's own sections, and make's closing message.

import { indentOf } from "../../core/text/text.ts";
import { ERROR_WORD, GAP } from "../collection/error-words.ts";
import { NEIGHBOUR_LINES } from "../limits.ts";

/**
 * A host's marker such as `... [4120 characters truncated] ...`, with the line on each side. The host cuts at
 * any character, so those two lines are fragments.
 */
const HOST_CUT =
  /^(.*?)\n{0,2}(?:\.{3} ?\[?|…)\d+ (?:characters|chars|tokens|bytes) truncated(?:\]? ?\.{3}|…)\n{0,2}(.*)$/gm;

/** A routine log line, which another stream or thread may write in the middle of an error report. */
const LOG_LINE = /^\[?(?:INFO|DEBUG|TRACE)\b\]?:? /;

/** The first and last lines of what GitHub Actions prints before and after a step's own output. */
const CI_SECTIONS: readonly (readonly [opening: RegExp, closing: RegExp])[] = [
  [/^##\[group\]Run /, /^##\[endgroup\]/],
  [/^Post job cleanup\.$/, /^Cleaning up orphan processes$/],
];

/**
 * The position before `make: *** [` in `no such keymake: *** [all] Error 1`. It does not split `gmake`,
 * `remake`, `x-make` or `/bin/make`, which are names of make itself.
 */
const JOINED_MAKE_ERROR = /(?=make(?:\[\d+\])?: \*\*\* \[)(?<=[^\s/-])(?<!(?:^|[\s/])(?:g|re))/;

/** If a program ends without a newline, make's error lands on its last line. This separates the two. */
export function splitJoinedLines(lines: string[]): string[] {
  return lines.flatMap((line) => (line.includes(": *** [") ? line.split(JOINED_MAKE_ERROR) : line));
}

/** Replaces a host's truncation marker with `GAP`, and drops the fragments unless they have an error word. */
export function mendHostCuts(text: string): string {
  if (!text.includes(" truncated")) return text;
  const unlessFragment = (line: string) => (line.search(ERROR_WORD) >= 0 ? [line] : []);
  return text.replace(HOST_CUT, (_cut, before: string, after: string) =>
    [...unlessFragment(before), GAP, ...unlessFragment(after)].join("\n"),
  );
}

/** Drops log lines from inside an error report, because readers expect a report's lines to be adjacent. */
export function removeInterleavedLog(lines: string[]): string[] {
  const isInReport = (index: number) => {
    const [before = "", after = ""] = [lines[index - 1], lines[index + 1]];
    if (indentOf(before) > 0 || indentOf(after) > 0) return true;
    const above = lines.slice(Math.max(0, index - NEIGHBOUR_LINES), index);
    return !LOG_LINE.test(before) && above.some((line) => line.search(ERROR_WORD) >= 0);
  };
  return lines.filter((line, index) => !(LOG_LINE.test(line) && isInReport(index)));
}

export function removeCiSections(lines: string[]): string[] {
  return CI_SECTIONS.reduce(removeSections, lines);
}

/** Drops each section from its opening to its closing line. A section that never closes is kept. */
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
