import { COMPARED_LINES_MAX } from "../limits.ts";
import { type ErrorReader, RANK } from "../lines/finding.ts";
import { type OutputLines, range } from "../lines/output-lines.ts";

/** `@@ -1,2 +1,3 @@` in a unified diff, or `3c3` in a plain one. */
export const HUNK_HEADING = /^@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@|^\d+(?:,\d+)?[acd]\d+(?:,\d+)?$/;
const IN_UNIFIED_HUNK = /^(?:$|[ \\]|-(?!-- )|\+(?!\+\+ ))/;
const IN_PLAIN_HUNK = /^(?:[<>\\](?: |$)|---$)/;
const CHANGED = /^(?!---$)[-+<>]/;
const OLD_FILE = /^--- (?:a\/)?(\S+)/;

/** Whether a line of a diff adds or removes something other than an empty line. */
export function changesText(line: string): boolean {
  return CHANGED.test(line) && line.length > 1;
}

/** The index of the `--- a/file` line above a hunk. Only a file's first hunk has one. */
export function headingOfHunk(output: OutputLines, hunkAt: number): number | undefined {
  return OLD_FILE.test(output.at(hunkAt - 2)) ? hunkAt - 2 : undefined;
}

/** Reads a hunk of a diff, which is all that many formatters and snapshot checks print. */
export const readHunk: ErrorReader = (output, index) => {
  if (!HUNK_HEADING.test(output.at(index))) return undefined;
  const inHunk = output.at(index).startsWith("@") ? IN_UNIFIED_HUNK : IN_PLAIN_HUNK;
  const end = output.endOfRun(index + 1, (line) => inHunk.test(line));
  const all = range(index + 1, end).filter((at) => CHANGED.test(output.at(at)));
  // Changed empty lines count only if nothing else changed, or they could use up the limit.
  const filled = all.filter((at) => changesText(output.at(at)));
  const changed = (filled.length > 0 ? filled : all).slice(0, COMPARED_LINES_MAX);
  const [message, ...details] = output.textOf(changed);
  if (message === undefined) return undefined;
  return {
    category: "general",
    rank: RANK.lastLines,
    message,
    details,
    start: index,
    end,
    evidence: [index, ...changed],
  };
};
