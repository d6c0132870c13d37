import { distance } from "fastest-levenshtein";

const EDITS_MAX = 3;

/** The candidate that `word` is most likely a slip of the keys for, if any is near enough. */
export function closest(word: string, candidates: readonly string[]): string | undefined {
  const editsMax = Math.min(EDITS_MAX, Math.ceil(word.length / 3));
  const near = candidates
    .filter((candidate) => Math.abs(candidate.length - word.length) <= editsMax)
    .map((candidate) => ({ candidate, edits: distance(word.toLowerCase(), candidate.toLowerCase()) }))
    .filter(({ edits }) => edits <= editsMax);
  return near.sort((a, b) => a.edits - b.edits)[0]?.candidate;
}
