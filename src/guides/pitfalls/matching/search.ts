// Finds the pitfalls that match a query, for `search`.

import { keywordsOf } from "../../../core/search/tokens.ts";
import { correctionsOf, wordsPresentIn } from "../../../core/search/typos.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { sameFailures } from "../../../fixes/board-copy/failures/links.ts";
import { countWords, describeWordCount, WordQuery } from "../../../knowledge/search/word-query.ts";
import { canonicalId, type Pitfall } from "../pitfall.ts";
import {
  type Candidate,
  type FoundPitfalls,
  readWithWarnings,
  SAME_FAILURE,
  SIMILAR_WORDING,
  textsToScore,
  toMatches,
  wholeTextOf,
  withFingerprints,
} from "./find.ts";

export interface PitfallSearch {
  /** Undefined unless the query is a pitfall's id. */
  byId(): Promise<FoundPitfalls | undefined>;
  /** Every match: those by fingerprint, and then those by words. */
  all(forgivesTypos: boolean): Promise<FoundPitfalls>;
}

export async function openPitfallSearch(
  workspace: Workspace,
  { text, fingerprint }: { text: string; fingerprint: string | undefined },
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
    all(forgivesTypos) {
      const same = [text.toLowerCase(), fingerprint ?? ""].flatMap((one) =>
        sameFailures(workspace.board, one),
      );
      return found([
        ...withFingerprints(pitfalls, same, SAME_FAILURE),
        ...byWords(pitfalls, text, forgivesTypos),
      ]);
    },
  };
}

function byWords(pitfalls: readonly Pitfall[], text: string, forgivesTypos: boolean): Candidate[] {
  if (pitfalls.length === 0) return [];
  const corrections = forgivesTypos
    ? correctionsOf(text, wordsPresentIn(pitfalls.map(wholeTextOf)))
    : new Map();
  const keywords = [...keywordsOf(text), ...[...corrections.values()].flat()];
  return new WordQuery(text, corrections)
    .rank(textsToScore(pitfalls, keywords, pitfalls.length))
    .map((found) => ({
      ...SIMILAR_WORDING,
      pitfall: found.pitfall,
      score: found.score,
      reason: `It has ${describeWordCount(countWords(text, found, found.typos))}`,
    }));
}
