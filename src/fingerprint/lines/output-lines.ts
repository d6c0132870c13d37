import { BLOCK_LINES_MAX } from "../limits.ts";

/** Cleaned and redacted output, as lines that readers address by index. */
export class OutputLines {
  readonly lines: readonly string[];
  readonly #firstMatches = new Map<RegExp, number>();

  constructor(lines: readonly string[]) {
    this.lines = lines;
  }

  /** The line at `index`, or an empty string beyond either end. */
  at(index: number): string {
    return this.lines[index] ?? "";
  }

  /** The given lines, trimmed. */
  textOf(indexes: number[]): string[] {
    return indexes.map((index) => this.at(index).trim());
  }

  /**
   * Whether a line before `index` matches. The result is cached by the pattern's identity, so pass a
   * constant.
   */
  hasBefore(index: number, pattern: RegExp): boolean {
    const first = this.#firstMatches.get(pattern) ?? this.lines.findIndex((line) => pattern.test(line));
    this.#firstMatches.set(pattern, first);
    return first >= 0 && first < index;
  }

  /** The index after the consecutive lines from `start` that satisfy `belongs`, less trailing empty ones. */
  endOfRun(start: number, belongs: (line: string, index: number) => boolean): number {
    const limit = Math.min(this.lines.length, start + BLOCK_LINES_MAX);
    let end = start;
    while (end < limit && belongs(this.at(end), end)) end++;
    while (end > start && this.at(end - 1) === "") end--;
    return end;
  }

  /** The index of the nearest later line that matches, within `BLOCK_LINES_MAX` lines. */
  findAfter(index: number, matches: (line: string) => boolean): number | undefined {
    const limit = Math.min(this.lines.length, index + BLOCK_LINES_MAX);
    for (let later = index + 1; later < limit; later++) {
      if (matches(this.at(later))) return later;
    }
    return undefined;
  }

  /** The index of the nearest earlier line that matches, within `reach` lines. */
  findBefore(index: number, matches: (line: string) => boolean, reach = BLOCK_LINES_MAX): number | undefined {
    for (let earlier = index - 1; earlier >= Math.max(0, index - reach); earlier--) {
      if (matches(this.at(earlier))) return earlier;
    }
    return undefined;
  }
}

export function range(start: number, end: number): number[] {
  const indexes: number[] = [];
  for (let index = start; index < end; index++) indexes.push(index);
  return indexes;
}

export function firstWord(line: string): string {
  return line.trimStart().split(" ", 1)[0] ?? "";
}
