// Splits prose into sentences (for quoting in cards and topics) and into parts of bounded length (for the
// index).
import { lineKinds } from "../../../core/text/markdown-blocks.ts";
import { oneLine } from "../../../core/text/text.ts";

/**
 * The position after a sentence. A full stop does not count after "e.g." or an initial, or before lower case.
 */
const SENTENCE_END = /(?<=[。！？])|(?<=[.!?]["')]?)(?<!\b(?:e\.g|i\.e|vs|etc|al|[A-Z])\.) (?=[^\p{Ll}])/u;
const LIST_MARKER = /^\s*(?:[-*+]|\d+[.)])\s+/;
const NOT_PROSE = /^\s*(?:[|#<]|!\[|\[!\[|[-=*_]{3,}\s*$)/;

/** The sentences of a Markdown text, each on one line. Code, tables and headings are left out. */
export function sentencesOf(text: string): string[] {
  const lines = text.split("\n");
  const { kinds } = lineKinds(lines, { knowsComments: true });
  const prose = lines.map((line, index) =>
    kinds[index] === "prose" && !NOT_PROSE.test(line) ? line.replace(LIST_MARKER, "\n") : "",
  );
  return prose
    .join("\n")
    .split(/\n[ \t]*\n/)
    .flatMap((paragraph) => oneLine(paragraph).split(SENTENCE_END))
    .map((sentence) => sentence.trim())
    .filter(Boolean);
}

/** The places at which a long text may be cut, best first. */
const BREAKS = ["\n\n", "\n", ". ", "。", "; ", "，", "、", " "];

/**
 * Cuts text into parts of at most `charsMax`. A cut takes at most 70% of what is left, so that the last part
 * is not tiny.
 */
export function splitIntoParts(text: string, charsMax: number): string[] {
  const parts: string[] = [];
  for (let start = 0; start < text.length; ) {
    const left = text.length - start;
    const size =
      left <= charsMax ? left : cutPosition(text.slice(start, start + Math.min(charsMax, left * 0.7)));
    parts.push(
      text
        .slice(start, start + size)
        .replace(/^\n+/, "")
        .trimEnd(),
    );
    start += size;
  }
  return parts.filter((part) => part.trim());
}

/**
 * Where to cut `window`: at the best break in its second half, or else at its end, but never inside a
 * surrogate pair.
 */
function cutPosition(window: string): number {
  const mark = BREAKS.find((one) => window.lastIndexOf(one) > window.length / 2);
  if (mark) return window.lastIndexOf(mark) + mark.length;
  return window.isWellFormed() ? window.length : Math.max(1, window.length - 1);
}
