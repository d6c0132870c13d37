// Finds pitfalls that probably describe the same problem, for `waysign consolidate`.
import { keywordsOf } from "../../core/search/tokens.ts";
import { jaccard } from "../../knowledge/search/similarity.ts";
import type { Pitfall } from "./pitfall.ts";

export interface DuplicatePair {
  newer: Pitfall;
  older: Pitfall;
  isSameFailure: boolean;
}

/** Two pitfalls are worded alike if their keywords overlap by at least this much (Jaccard index). */
const OVERLAP_MIN = 0.7;
/** A pitfall is compared with only this many older ones per keyword, which keeps the work linear. */
const COMPARED_PER_WORD_MAX = 20;

/** Pairs each pitfall with an older one that shares a fingerprint, or else with one that is worded alike. */
export function findDuplicates(pitfalls: readonly Pitfall[]): DuplicatePair[] {
  const entries = pitfalls
    .toSorted((first, second) => (first.createdAtMs ?? 0) - (second.createdAtMs ?? 0))
    .map((pitfall) => ({ pitfall, words: new Set(keywordsOf(`${pitfall.title}\n${pitfall.signature}`)) }));
  const earlier = new Map<string, typeof entries>();
  const earlierWith = (keys: Iterable<string>) =>
    [...keys].flatMap((key) => earlier.get(key)?.slice(-COMPARED_PER_WORD_MAX) ?? []);

  return entries.flatMap((entry) => {
    const { pitfall, words } = entry;
    const [same] = earlierWith(pitfall.fingerprints);
    const older = same ?? earlierWith(words).find((other) => jaccard(words, other.words) >= OVERLAP_MIN);
    for (const key of [...pitfall.fingerprints, ...words]) {
      if (!earlier.has(key)) earlier.set(key, []);
      earlier.get(key)?.push(entry);
    }
    return older ? { newer: pitfall, older: older.pitfall, isSameFailure: same !== undefined } : [];
  });
}
