import { COMPARED_LINES_MAX } from "../limits.ts";
import { RANK, type Reader } from "../lines/finding.ts";
import { type OutputLines, range } from "../lines/output-lines.ts";

export const HUNK_HEADING = /^@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@|^\d+(?:,\d+)?[acd]\d+(?:,\d+)?$/;
const IN_UNIFIED_HUNK = /^(?:$|[ \\]|-(?!-- )|\+(?!\+\+ ))/;
const IN_PLAIN_HUNK = /^(?:[<>\\](?: |$)|---$)/;
const CHANGED = /^(?!---$)[-+<>]/;
const OLD_FILE = /^--- (?:a\/)?(\S+)/;

export function changesText(line: string): boolean {
  return CHANGED.test(line) && line.length > 1;
}

/** The line with the name of the old file, if the hunk is the first of that file. */
export function headingOfHunk(output: OutputLines, hunkAt: number): number | undefined {
  return OLD_FILE.test(output.at(hunkAt - 2)) ? hunkAt - 2 : undefined;
}

/** A hunk of a diff, which is all that many formatters and checks of expected output print. */
export const readHunk: Reader = (output, index) => {
  if (!HUNK_HEADING.test(output.at(index))) return undefined;
  const inHunk = output.at(index).startsWith("@") ? IN_UNIFIED_HUNK : IN_PLAIN_HUNK;
  const end = output.endOfRun(index + 1, (line) => inHunk.test(line));
  const all = range(index + 1, end).filter((at) => CHANGED.test(output.at(at)));
  // Empty lines count only if nothing else has changed, or they would crowd out what has.
  const filled = all.filter((at) => changesText(output.at(at)));
  const changed = (filled.length > 0 ? filled : all).slice(0, COMPARED_LINES_MAX);
  const [message, ...details] = output.textOf(changed);
  if (message === undefined) return undefined;
  return {
    category: "general",
    rank: RANK.lastWords,
    message,
    details,
    start: index,
    end,
    evidence: [index, ...changed],
  };
};
