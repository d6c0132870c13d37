import { distance } from "fastest-levenshtein";

const EDITS_MAX = 3;

/** The candidate of which `word` is most likely a typo, if any is near enough. */
export function closest(word: string, candidates: readonly string[]): string | undefined {
  return nearest(word, candidates)[0];
}

/** As `closest`, but it returns all candidates that are equally near. */
export function nearest(word: string, candidates: readonly string[]): string[] {
  const editsMax = Math.min(EDITS_MAX, Math.ceil(word.length / 3));
  const near = candidates
    .filter((candidate) => Math.abs(candidate.length - word.length) <= editsMax)
    .map((candidate) => ({ candidate, edits: typoDistance(word.toLowerCase(), candidate.toLowerCase()) }));
  const fewest = near.reduce((least, { edits }) => Math.min(least, edits), editsMax);
  return near.filter(({ edits }) => edits === fewest).map(({ candidate }) => candidate);
}

/** The edit distance, in which two swapped letters count as one edit. */
function typoDistance(typed: string, meant: string): number {
  const at = typed.split("").findIndex((letter, index) => letter !== meant[index]);
  const swapped = typed.slice(0, at) + typed.charAt(at + 1) + typed.charAt(at) + typed.slice(at + 2);
  return at >= 0 && swapped === meant ? 1 : distance(typed, meant);
}
