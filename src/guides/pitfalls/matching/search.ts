// Finds the pitfalls that match a query, for `search`.

import { keywordsOf } from "../../../core/search/tokens.ts";
import { type Corrections, correctionsOf, wordsPresentIn } from "../../../core/search/typos.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { sameFailures } from "../../../fixes/board-copy/failures/links.ts";
import { countWords, describeWordCount, WordQuery } from "../../../knowledge/search/word-query.ts";
import { canonicalId, type Pitfall } from "../pitfall.ts";
import {
  batchesToScore,
  type Candidate,
  type FoundPitfalls,
  readWithWarnings,
  SAME_FAILURE,
  SIMILAR_WORDING,
  toMatches,
  wholeTextOf,
  withFingerprints,
} from "./find.ts";

export interface PitfallSearch {
  /** Undefined unless the query is a pitfall's id. */
  byId(): Promise<FoundPitfalls | undefined>;
  /** The matches by fingerprint, and then those by words: at least `limit`, if there are as many. */
  find(options: { limit: number; forgivesTypos: boolean }): Promise<FoundPitfalls>;
}

export async function openPitfallSearch(
  workspace: Workspace,
  { text, fingerprint, onlyFixed }: { text: string; fingerprint: string | undefined; onlyFixed?: boolean },
): Promise<PitfallSearch> {
  const { pitfalls, warnings } = await readWithWarnings(workspace);
  const found = async (candidates: readonly Candidate[]): Promise<FoundPitfalls> => ({
    matches: await toMatches(workspace, candidates, {}),
    warnings,
  });
  return {
    async byId() {
      const named = pitfalls.filter(({ id }) => id === canonicalId(text));
      if (named.length === 0) return undefined;
      return found(named.map((pitfall) => ({ ...SAME_FAILURE, pitfall, reason: "It has this id." })));
    },
    find({ limit, forgivesTypos }) {
      const same = [text.toLowerCase(), fingerprint ?? ""].flatMap((one) =>
        sameFailures(workspace.board, one),
      );
      const corrections = forgivesTypos
        ? correctionsOf(text, wordsPresentIn(pitfalls.map(wholeTextOf)))
        : new Map();
      const wanted = pitfalls.filter(({ sections }) => !onlyFixed || sections.solution);
      return found([
        ...withFingerprints(pitfalls, same, SAME_FAILURE),
        ...byWords(wanted, text, corrections, limit),
      ]);
    },
  };
}

function byWords(
  pitfalls: readonly Pitfall[],
  text: string,
  corrections: Corrections,
  limit: number,
): Candidate[] {
  const query = new WordQuery(text, corrections);
  const ranked = [];
  for (const batch of batchesToScore(pitfalls, [...keywordsOf(text), ...[...corrections.values()].flat()])) {
    ranked.push(...query.rank(batch));
    if (ranked.length >= limit) break;
  }
  return ranked.slice(0, limit).map((found) => ({
    ...SIMILAR_WORDING,
    pitfall: found.pitfall,
    score: found.score,
    reason: `It has ${describeWordCount(countWords(text, found, found.typos))}`,
  }));
}
