// Decides whether any path could match both of two globs, which is when two reservations overlap. Glob
// libraries cannot do this: they only match a glob against a path.
//
// The syntax is `**` as a whole segment, `*`, `?`, `[a-z]`, `[!a-z]`, and `\` to escape.

/**
 * One element of a pattern: a single item, or the wildcard `ANY_RUN`. A glob is a list of segments with `**`
 * as the wildcard, and a segment is a list of characters with `*` as the wildcard.
 */
type Piece<Item> = Item | typeof ANY_RUN;
/** The characters allowed at one position, as inclusive ranges of code points. */
type Characters = [number, number][];

/** Matches any number of items, including none. */
const ANY_RUN = null;
const SLASH = 0x2f;
const LAST_CODE_POINT = 0x10ffff;
const TOKEN = /\\(.)|\[([!^]?)(\]?[^\]]+|\])\]|(.)/gsu;
const CLASS_MEMBER = /(.)(?:-(.))?/gsu;

export interface Glob {
  /** The literal text at each end of the glob. Comparing these rules out most pairs cheaply. */
  prefix: string;
  suffix: string;
  segments: Piece<Piece<Characters>[]>[];
}

export function compileGlob(glob: string): Glob {
  return {
    // `a/**` matches `a` too, and `**/a` likewise, so neither end keeps its slash.
    prefix: glob.replace(/\/?[\\*?[].*/s, ""),
    suffix: glob.replace(/.*[\\*?\]]\/?/s, ""),
    segments: glob.split("/").map((segment) => (segment === "**" ? ANY_RUN : tokensOf(segment))),
  };
}

export function globsOverlap(first: Glob, second: Glob): boolean {
  if (!first.prefix.startsWith(second.prefix) && !second.prefix.startsWith(first.prefix)) return false;
  if (!first.suffix.endsWith(second.suffix) && !second.suffix.endsWith(first.suffix)) return false;
  return sequencesOverlap(first.segments, second.segments, (ours, theirs) =>
    sequencesOverlap(ours, theirs, charactersOverlap),
  );
}

export function matchesPath(globs: readonly Glob[], path: string): boolean {
  return globs.some(
    (glob) => path.startsWith(glob.prefix) && globsOverlap(glob, compileGlob(escapeGlob(path))),
  );
}

export function escapeGlob(path: string): string {
  return path.replace(/[\\*?[\]]/g, "\\$&");
}

function charactersOverlap(ours: Characters, theirs: Characters): boolean {
  return ours.some(([low, high]) =>
    theirs.some(([otherLow, otherHigh]) => low <= otherHigh && otherLow <= high),
  );
}

/**
 * Whether some sequence matches both patterns. It is used for segments and again for the characters in a
 * segment. Each pair of positions is tried once, so the time is at most the product of the two lengths.
 */
function sequencesOverlap<Item>(
  first: readonly Piece<Item>[],
  second: readonly Piece<Item>[],
  itemsOverlap: (ours: Item, theirs: Item) => boolean,
): boolean {
  const tried = new Set<number>();
  function overlapFrom(i: number, j: number): boolean {
    const state = i * (second.length + 1) + j;
    if (i > first.length || j > second.length || tried.has(state)) return false;
    tried.add(state);
    const [ours, theirs] = [first[i], second[j]];
    // Either the wildcard ends here, or it also covers the other pattern's next element.
    if (ours === ANY_RUN || theirs === ANY_RUN) return overlapFrom(i + 1, j) || overlapFrom(i, j + 1);
    if (ours === undefined || theirs === undefined) return ours === theirs;
    return itemsOverlap(ours, theirs) && overlapFrom(i + 1, j + 1);
  }
  return overlapFrom(0, 0);
}

function tokensOf(segment: string): Piece<Characters>[] {
  return [...segment.matchAll(TOKEN)].map(([, escaped, negation, members, plain = ""]): Piece<Characters> => {
    if (members) return negation ? complement(rangesOf(members)) : rangesOf(members);
    if (plain === "*") return ANY_RUN;
    return plain === "?" ? complement([[SLASH, SLASH]]) : rangesOf(escaped ?? plain);
  });
}

function rangesOf(members: string): Characters {
  const point = (character = ""): number => character.codePointAt(0) ?? 0;
  const ranges = [...members.matchAll(CLASS_MEMBER)].map(([, low, high]): [number, number] => [
    point(low),
    point(high ?? low),
  ]);
  return ranges.filter(([low, high]) => low <= high);
}

function complement(ranges: Characters): Characters {
  const gaps: Characters = [];
  let next = 0;
  for (const [low, high] of ranges.toSorted(([a], [b]) => a - b)) {
    if (low > next) gaps.push([next, low - 1]);
    next = Math.max(next, high + 1);
  }
  return [...gaps, [next, LAST_CODE_POINT]];
}
