import {
  BLOCK_CHARS,
  MARK_KINDS_MAX,
  MARKS_PER_BLOCK_MAX,
  REGION_CHARS_AFTER,
  REGION_CHARS_BEFORE,
  REGIONS_PER_END,
  TAIL_BLOCKS,
} from "../limits.ts";
import { ERROR_MARK, GAP, SURE_MARK } from "./error-words.ts";
import { Openings } from "./line-starts.ts";

/** No text that a window gives is longer, unfinished lines aside. */
export const WINDOW_CHARS_MAX =
  (TAIL_BLOCKS + 2) * BLOCK_CHARS +
  6 * REGIONS_PER_END * (REGION_CHARS_BEFORE + REGION_CHARS_AFTER + 2 * GAP.length);

/** Whole lines, and where in the whole output they begin. */
interface Piece {
  offset: number;
  text: string;
}

const NUMBER = /\d+/g;
/** The body of a key, or an indented value: only an earlier line can tell that these are secret. */
const ENCODED_LINE = /[A-Za-z0-9+/]{40}/;
const INDENTED_LINE = /^[ \t]/;

/**
 * Keeps the head, the tail and the regions around errors of any amount of whole lines. Blocks are cut
 * by content alone, so the result does not depend on the portions in which the lines arrive.
 */
export class OutputWindow {
  #head: Piece | undefined;
  /** Kept apart, so that lines which only mention an error cannot crowd out those that declare one. */
  readonly #sureRegions: Piece[] = [];
  readonly #likelyRegions: Piece[] = [];
  /** Around lines unlike all before them, which finds an error in any words or language. */
  readonly #oddRegions: Piece[] = [];
  readonly #openings = new Openings();
  readonly #tail: Piece[] = [];
  #pending: Piece = { offset: 0, text: "" };
  /** The end of the block before the tail. */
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
    const regions = [...this.#sureRegions, ...this.#likelyRegions, ...this.#oddRegions];
    const pieces = [...(this.#head ? [this.#head] : []), ...regions, ...this.#tail, this.#pending];
    let kept = "";
    let reached = 0;
    for (const { offset, text } of pieces.sort((a, b) => a.offset - b.offset)) {
      kept += offset > reached ? `${GAP}\n${fromSafeLine(text)}` : text.slice(reached - offset);
      reached = Math.max(reached, offset + text.length);
    }
    return kept;
  }

  #addBlock(block: Piece): void {
    this.#head ??= block;
    this.#tail.push(block);
    const leaving = this.#tail.length > TAIL_BLOCKS ? this.#tail.shift() : undefined;
    if (!leaving) return;
    const unread = this.#keepErrors(leaving, ERROR_MARK, 0);
    if (unread !== undefined) this.#keepErrors(leaving, SURE_MARK, unread);
    this.#keepOddLines(leaving);
    this.#leadIn = leaving.text.slice(-REGION_CHARS_BEFORE);
  }

  /** Returns the position from which the block is still unread, if it has too many marks. */
  #keepErrors(block: Piece, marks: RegExp, from: number): number | undefined {
    const { text } = block;
    let position = from;
    for (let count = 0; count < MARKS_PER_BLOCK_MAX; count++) {
      marks.lastIndex = position;
      const mark = marks.exec(text)?.index;
      if (mark === undefined) return undefined;
      const lineStart = text.lastIndexOf("\n", mark) + 1;
      position = text.indexOf("\n", mark) + 1 || text.length;
      const line = text.slice(lineStart, position);
      if (!this.#isNewKind(line)) continue;

      const regions = line.search(SURE_MARK) >= 0 ? this.#sureRegions : this.#likelyRegions;
      keepBothEnds(regions, this.#regionAround(block, lineStart));
    }
    return position;
  }

  #keepOddLines(block: Piece): void {
    const lineStarts = this.#openings.newIn(block.text);
    if (block === this.#head) return;
    let coveredUpTo = 0;
    for (const lineStart of lineStarts) {
      if (lineStart < coveredUpTo) continue;
      keepBothEnds(this.#oddRegions, this.#regionAround(block, lineStart));
      coveredUpTo = lineStart + REGION_CHARS_BEFORE;
    }
  }

  /** A line that recurs with other numbers must not crowd out the one error that is different. */
  #isNewKind(line: string): boolean {
    const kind = line.slice(0, REGION_CHARS_AFTER).replace(NUMBER, "");
    if (this.#kindsSeen.has(kind)) return false;
    if (this.#kindsSeen.size >= MARK_KINDS_MAX) this.#kindsSeen.clear();
    this.#kindsSeen.add(detached(kind));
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

function keepBothEnds(regions: Piece[], latest: Piece): void {
  regions.push(latest);
  if (regions.length > 2 * REGIONS_PER_END) regions.splice(REGIONS_PER_END, 1);
}

function upToLastBreak(text: string): string {
  const length = text.lastIndexOf("\n") + 1 || text.lastIndexOf("\r") + 1;
  return length > 0 ? text.slice(0, length) : text;
}

/** A slice keeps its whole block alive, and a copy does not. */
function detached(text: string): string {
  return Buffer.from(text).toString();
}

/** Drops the first lines after a gap for as long as they may continue a secret that began inside it. */
function fromSafeLine(text: string): string {
  let position = 0;
  let followsEncodedLine = true;
  for (const line of text.split("\n")) {
    const encoded = ENCODED_LINE.test(line);
    const indented = INDENTED_LINE.test(line) && position < REGION_CHARS_BEFORE;
    if (line.search(ERROR_MARK) >= 0 || !(encoded || followsEncodedLine || indented)) break;
    followsEncodedLine = encoded;
    position += line.length + 1;
  }
  return text.slice(position);
}
