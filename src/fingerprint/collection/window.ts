import {
  BLOCK_CHARS,
  ERROR_LINES_PER_BLOCK_MAX,
  REGION_CHARS_AFTER,
  REGION_CHARS_BEFORE,
  REGIONS_PER_END,
  SEEN_LINES_MAX,
  TAIL_BLOCKS,
} from "../limits.ts";
import { ERROR_LABEL, ERROR_WORD, GAP } from "./error-words.ts";
import { LineStarts } from "./line-starts.ts";

/** An upper bound on the length of `OutputWindow.text()`. */
export const WINDOW_CHARS_MAX =
  (TAIL_BLOCKS + 2) * BLOCK_CHARS +
  6 * REGIONS_PER_END * (REGION_CHARS_BEFORE + REGION_CHARS_AFTER + 2 * GAP.length);

/** A run of whole lines, with its offset in the complete output. */
interface Piece {
  offset: number;
  text: string;
}

const NUMBER = /\d+/g;
/**
 * A line of a private key's body. Like an indented value, it is known as secret only from an earlier line.
 */
const ENCODED_LINE = /[A-Za-z0-9+/]{40}/;
const INDENTED_LINE = /^[ \t]/;

/**
 * Keeps the head, the tail and the regions around errors of any amount of whole lines. Blocks are cut by
 * content alone, so the result does not depend on the chunks in which the lines arrive.
 */
export class OutputWindow {
  #head: Piece | undefined;
  /**
   * Lines that declare an error have their own list, so that lines with a mere error word cannot evict them.
   */
  readonly #sureRegions: Piece[] = [];
  readonly #likelyRegions: Piece[] = [];
  /**
   * Regions around lines that begin unlike all before them. These catch errors in any wording or language.
   */
  readonly #unusualRegions: Piece[] = [];
  readonly #lineStarts = new LineStarts();
  readonly #tail: Piece[] = [];
  #pending: Piece = { offset: 0, text: "" };
  /**
   * The end of the block that last left the tail. A region at the start of the next block reaches into it.
   */
  #leadIn = "";
  readonly #kindsSeen = new Set<string>();

  push(lines: string): void {
    let { offset, text } = this.#pending;
    text += lines;
    while (text.length > BLOCK_CHARS) {
      const block = upToLastBreak(text.slice(0, BLOCK_CHARS));
      this.#addBlock({ offset, text: block });
      offset += block.length;
      text = text.slice(block.length);
    }
    this.#pending = { offset, text };
  }

  text(): string {
    const regions = [...this.#sureRegions, ...this.#likelyRegions, ...this.#unusualRegions];
    const pieces = [...(this.#head ? [this.#head] : []), ...regions, ...this.#tail, this.#pending];
    let kept = "";
    let reached = 0;
    for (const { offset, text } of pieces.sort((a, b) => a.offset - b.offset)) {
      kept += offset > reached ? `${GAP}\n${skipPossibleSecret(text)}` : text.slice(reached - offset);
      reached = Math.max(reached, offset + text.length);
    }
    return kept;
  }

  #addBlock(block: Piece): void {
    this.#head ??= block;
    this.#tail.push(block);
    const leaving = this.#tail.length > TAIL_BLOCKS ? this.#tail.shift() : undefined;
    if (!leaving) return;
    const unread = this.#keepErrors(leaving, ERROR_WORD, 0);
    if (unread !== undefined) this.#keepErrors(leaving, ERROR_LABEL, unread);
    this.#keepUnusualLines(leaving);
    this.#leadIn = leaving.text.slice(-REGION_CHARS_BEFORE);
  }

  /**
   * Keeps a region around each line that matches. If there are too many, returns where the search stopped.
   */
  #keepErrors(block: Piece, pattern: RegExp, from: number): number | undefined {
    const { text } = block;
    let position = from;
    for (let count = 0; count < ERROR_LINES_PER_BLOCK_MAX; count++) {
      pattern.lastIndex = position;
      const matchAt = pattern.exec(text)?.index;
      if (matchAt === undefined) return undefined;
      const lineStart = text.lastIndexOf("\n", matchAt) + 1;
      position = text.indexOf("\n", matchAt) + 1 || text.length;
      const line = text.slice(lineStart, position);
      if (!this.#isNewKind(line)) continue;

      const regions = line.search(ERROR_LABEL) >= 0 ? this.#sureRegions : this.#likelyRegions;
      keepBothEnds(regions, this.#regionAround(block, lineStart));
    }
    return position;
  }

  #keepUnusualLines(block: Piece): void {
    const lineStarts = this.#lineStarts.findUnusual(block.text);
    if (block === this.#head) return;
    let coveredUpTo = 0;
    for (const lineStart of lineStarts) {
      if (lineStart < coveredUpTo) continue;
      keepBothEnds(this.#unusualRegions, this.#regionAround(block, lineStart));
      coveredUpTo = lineStart + REGION_CHARS_BEFORE;
    }
  }

  /**
   * Whether a line differs from earlier ones in more than its numbers. Repeats must not evict other errors.
   */
  #isNewKind(line: string): boolean {
    const kind = line.slice(0, REGION_CHARS_AFTER).replace(NUMBER, "");
    if (this.#kindsSeen.has(kind)) return false;
    if (this.#kindsSeen.size >= SEEN_LINES_MAX) this.#kindsSeen.clear();
    this.#kindsSeen.add(copyOf(kind));
    return true;
  }

  #regionAround(block: Piece, lineStart: number): Piece {
    const from = Math.max(0, lineStart - REGION_CHARS_BEFORE);
    const reach = (this.#leadIn + block.text.slice(from, lineStart)).slice(-REGION_CHARS_BEFORE);
    const before = reach.includes("\n") ? reach.slice(reach.indexOf("\n") + 1) : "";
    const following = this.#tail[0]?.text.slice(0, REGION_CHARS_AFTER) ?? "";
    const onward = block.text.slice(lineStart, lineStart + REGION_CHARS_AFTER) + following;
    const after = upToLastBreak(onward.slice(0, REGION_CHARS_AFTER));
    return { offset: block.offset + lineStart - before.length, text: before + after };
  }
}

/** Adds a region. A full list keeps its first and its latest regions, and loses one from the middle. */
function keepBothEnds(regions: Piece[], latest: Piece): void {
  regions.push(latest);
  if (regions.length > 2 * REGIONS_PER_END) regions.splice(REGIONS_PER_END, 1);
}

function upToLastBreak(text: string): string {
  const length = text.lastIndexOf("\n") + 1 || text.lastIndexOf("\r") + 1;
  return length > 0 ? text.slice(0, length) : text;
}

/** In V8 a slice keeps its whole parent string in memory. A copy lets the block be freed. */
function copyOf(text: string): string {
  return Buffer.from(text).toString();
}

/**
 * Drops the first lines after a gap while they may continue a secret, such as a private key, whose start was
 * in the gap. Redaction could not recognise them without that start.
 */
function skipPossibleSecret(text: string): string {
  let position = 0;
  let followsEncodedLine = true;
  for (const line of text.split("\n")) {
    const encoded = ENCODED_LINE.test(line);
    const indented = INDENTED_LINE.test(line) && position < REGION_CHARS_BEFORE;
    if (line.search(ERROR_WORD) >= 0 || !(encoded || followsEncodedLine || indented)) break;
    followsEncodedLine = encoded;
    position += line.length + 1;
  }
  return text.slice(position);
}
