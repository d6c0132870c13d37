// A failure is put to some 160 regular expressions, and compiling them takes longer than all that the hook does with them.
// Most need a word that the text lacks. The hook's build notes those words, and puts this in the expressions' place.

/** Text that must be there, or a list whose first item says how many of the others must hold. */
export type Need = string | readonly ["all" | "any", ...Need[]];

/** After so many texts, or on one so long, the compiled expression is the cheaper test. */
const SCREENINGS_MAX = 100;
const SCREENED_CHARS_MAX = 4000;

export function isMet(need: Need, text: string): boolean {
  if (typeof need === "string") return text.includes(need);
  const needsAll = need[0] === "all";
  for (let index = 1; index < need.length; index++) {
    if (isMet(need[index] as Need, text) !== needsAll) return !needsAll;
  }
  return needsAll;
}

/** Does all that a RegExp does, and compiles one only for a text that may match. */
export class ScreenedPattern {
  readonly source: string;
  readonly flags: string;
  /** As JSON, and in lower case where the pattern ignores case. */
  readonly #writtenNeed: string;
  #need: Need | undefined;
  #real: RegExp | undefined;
  #screenings = 0;

  constructor(source: string, flags: string, writtenNeed: string) {
    this.source = source;
    this.flags = flags;
    this.#writtenNeed = writtenNeed;
  }

  get lastIndex(): number {
    return this.#real?.lastIndex ?? 0;
  }

  set lastIndex(index: number) {
    this.#compiled().lastIndex = index;
  }

  test(text: string): boolean {
    return this.#realFor(text)?.test(text) ?? false;
  }

  exec(text: string): RegExpExecArray | null {
    return this.#realFor(text)?.exec(text) ?? null;
  }

  [Symbol.match](text: string): RegExpMatchArray | null {
    return this.#realFor(text)?.[Symbol.match](text) ?? null;
  }

  [Symbol.matchAll](text: string): IterableIterator<RegExpMatchArray> {
    return this.#realFor(text)?.[Symbol.matchAll](text) ?? [].values();
  }

  [Symbol.replace](text: string, replacement: string): string {
    return this.#realFor(text)?.[Symbol.replace](text, replacement) ?? text;
  }

  [Symbol.search](text: string): number {
    return this.#realFor(text)?.[Symbol.search](text) ?? -1;
  }

  [Symbol.split](text: string, limit?: number): string[] {
    return this.#realFor(text)?.[Symbol.split](text, limit) ?? [text].slice(0, limit);
  }

  /** Undefined where the text cannot match. */
  #realFor(text: string): RegExp | undefined {
    if (this.#real) return this.#real;
    if (++this.#screenings > SCREENINGS_MAX || text.length > SCREENED_CHARS_MAX) return this.#compiled();
    this.#need ??= JSON.parse(this.#writtenNeed) as Need;
    return isMet(this.#need, this.flags.includes("i") ? text.toLowerCase() : text)
      ? this.#compiled()
      : undefined;
  }

  #compiled(): RegExp {
    this.#real ??= new RegExp(this.source, this.flags);
    return this.#real;
  }
}
