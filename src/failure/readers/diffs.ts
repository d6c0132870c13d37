import { RANK, type Reader } from "../extraction/finding.ts";
import { range } from "../extraction/page.ts";
import { COMPARED_LINES_MAX } from "../limits.ts";

export const HUNK_HEADING = /^@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@/;
const IN_HUNK = /^(?:$|[ \\]|-(?!-- )|\+(?!\+\+ ))/;
const CHANGED = /^[-+]/;

/** A hunk of a unified diff, which is all that many formatters and checks of expected output print. */
export const readHunk: Reader = (page, index) => {
  if (!HUNK_HEADING.test(page.at(index))) return undefined;
  const end = page.endOfRun(index + 1, (line) => IN_HUNK.test(line));
  const changed = range(index + 1, end)
    .filter((at) => CHANGED.test(page.at(at)))
    .slice(0, COMPARED_LINES_MAX);
  const [message, ...details] = page.textOf(changed);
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
