import { distance } from "fastest-levenshtein";

const EDITS_MAX = 3;

/** The candidate that `word` is most likely a slip of the keys for, if any is near enough. */
export function closest(word: string, candidates: readonly string[]): string | undefined {
  return nearest(word, candidates)[0];
}

/** As `closest`, with all that are equally near. */
export function nearest(word: string, candidates: readonly string[]): string[] {
  const editsMax = Math.min(EDITS_MAX, Math.ceil(word.length / 3));
  const near = candidates
    .filter((candidate) => Math.abs(candidate.length - word.length) <= editsMax)
    .map((candidate) => ({ candidate, edits: slips(word.toLowerCase(), candidate.toLowerCase()) }));
  const fewest = near.reduce((least, { edits }) => Math.min(least, edits), editsMax);
  return near.filter(({ edits }) => edits === fewest).map(({ candidate }) => candidate);
}

/** Two neighbours that have changed places are one slip, and not two edits. */
function slips(typed: string, meant: string): number {
  const at = typed.split("").findIndex((letter, index) => letter !== meant[index]);
  const swapped = typed.slice(0, at) + typed.charAt(at + 1) + typed.charAt(at) + typed.slice(at + 2);
  return at >= 0 && swapped === meant ? 1 : distance(typed, meant);
}
