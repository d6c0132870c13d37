import { LINE_START_CHARS, LINES_PER_BLOCK_MAX, SEEN_LINES_MAX } from "../limits.ts";

const FIRST_LETTER = "A".charCodeAt(0);
/** Keeps a hash within V8's small integers, which a Set stores without allocating. */
const HASH_MASK = 2 ** 30 - 1;

/**
 * Finds unusual lines by remembering how earlier lines began. Long output repeats a few kinds of line, so a
 * line that begins like no other may be the error, even if it has no known error word.
 */
export class LineStarts {
  readonly #seen = new Set<number>();

  /** The positions in `text` of the lines that begin unlike every line before. */
  findUnusual(text: string): number[] {
    const positions: number[] = [];
    let start = 0;
    for (let count = 0; count < LINES_PER_BLOCK_MAX && start < text.length; count++) {
      const end = text.indexOf("\n", start) + 1 || text.length;
      const hash = hashOfStart(text, start, end);
      // In output as varied as this, a new start no longer makes a line unusual.
      if (this.#seen.size >= SEEN_LINES_MAX) break;
      if (!this.#seen.has(hash)) positions.push(start);
      this.#seen.add(hash);
      start = end;
    }
    return positions;
  }
}

/**
 * Hashes a line's first letters. Digits and most punctuation are skipped, so times and counters do not count.
 */
function hashOfStart(text: string, start: number, end: number): number {
  let hash = 0;
  for (let position = start, letters = 0; position < end && letters < LINE_START_CHARS; position++) {
    const code = text.charCodeAt(position);
    if (code < FIRST_LETTER) continue;
    hash = (Math.imul(hash, 31) + code) & HASH_MASK;
    letters++;
  }
  return hash;
}
