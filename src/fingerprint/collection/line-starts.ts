import { LINES_PER_BLOCK_MAX, MARK_KINDS_MAX, OPENING_CHARS } from "../limits.ts";

const FIRST_LETTER = "A".charCodeAt(0);
/** Keeps a hash among the small integers, which a set stores without allocating. */
const HASH_MASK = 2 ** 30 - 1;

/** Remembers how lines begin. Long output repeats a few kinds of line, and its error is of none of them. */
export class Openings {
  readonly #seen = new Set<number>();

  /** The positions of the lines that begin like none before. */
  newIn(text: string): number[] {
    const positions: number[] = [];
    let start = 0;
    for (let count = 0; count < LINES_PER_BLOCK_MAX && start < text.length; count++) {
      const end = text.indexOf("\n", start) + 1 || text.length;
      const opening = hashOfOpening(text, start, end);
      // Output with this many kinds of line has no odd ones.
      if (this.#seen.size >= MARK_KINDS_MAX) break;
      if (!this.#seen.has(opening)) positions.push(start);
      this.#seen.add(opening);
      start = end;
    }
    return positions;
  }
}

/** Digits and most punctuation are skipped, so that times and counters make no difference. */
function hashOfOpening(text: string, start: number, end: number): number {
  let hash = 0;
  for (let position = start, letters = 0; position < end && letters < OPENING_CHARS; position++) {
    const code = text.charCodeAt(position);
    if (code < FIRST_LETTER) continue;
    hash = (Math.imul(hash, 31) + code) & HASH_MASK;
    letters++;
  }
  return hash;
}
