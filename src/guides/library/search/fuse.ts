// Merges the keyword ranking and the embedding ranking into one list of search results, in which each section
// appears once.

import { creditFor, type Typo } from "../../../core/search/typos.ts";
import { sectionsPerDocument } from "../../../knowledge/library/evidence.ts";
import {
  type DocumentKind,
  documentKey,
  type Evidence,
  evidenceKey,
  type RankedEvidence,
} from "../../../knowledge/library/types.ts";
import { LIBRARY } from "../limits.ts";

export interface LibrarySearchResult extends Evidence {
  /** The fused score, from 0 to 1. */
  score: number;
  /** The closeness that the keyword search and the embedding search each gave it, if they found it. */
  byWords?: number;
  byMeaning?: number;
  /** True if repeated negative verdicts have halved its score. */
  isLowered: boolean;
  isJudgedRelevant?: boolean;
  /** The words of the question that the keyword search corrected. */
  typos?: readonly Typo[];
}

/** The usual constant of reciprocal rank fusion. */
const RANK_OFFSET = 60;
const LOWERED_WEIGHT = 0.5;
/**
 * A card ranks above a topic, which only quotes cards, and a topic above a trace, which nobody has reviewed.
 */
const KIND_WEIGHTS: Record<DocumentKind, number> = { card: 1, topic: 0.9, trace: 0.6 };

export function fuseRankings(
  byWords: readonly RankedEvidence[],
  byMeaning: readonly RankedEvidence[],
  typos: readonly Typo[] = [],
): LibrarySearchResult[] {
  const fused = new Map<string, LibrarySearchResult>();
  const rankings = Object.entries({ byWords, byMeaning }).filter(([, ranking]) => ranking.length > 0);
  for (const [method, ranking] of rankings) {
    for (const [rank, { score, closeness, ...section }] of distinct(ranking).entries()) {
      // BM25 scores and cosines are not comparable, so two rankings are fused by rank alone. A single ranking
      // keeps its scores, relative to its best.
      const contribution =
        rankings.length > 1
          ? RANK_OFFSET / (RANK_OFFSET + rank) / rankings.length
          : score / (ranking[0]?.score ?? 1);
      const known = fused.get(evidenceKey(section)) ?? { ...section, score: 0, isLowered: false };
      fused.set(evidenceKey(section), { ...known, score: known.score + contribution, [method]: closeness });
    }
  }
  const closest = Math.max(...[...byWords, ...byMeaning].map(({ closeness }) => closeness));
  const weighed = [...fused.values()].map((result) => {
    const isLowered = result.counts.doubts >= LIBRARY.negativeVerdictsToLower;
    const weight = closest * KIND_WEIGHTS[result.head.kind] * (isLowered ? LOWERED_WEIGHT : 1);
    return { ...result, isLowered, typos, score: result.score * weight * creditFor(typos) };
  });
  return bestOfEachDocumentFirst(
    withoutRedundantTopics(weighed).sort((first, second) => second.score - first.score),
  );
}

/**
 * Keeps the first copy of each section. There may be several, because two people's libraries can hold the
 * same source.
 */
function distinct(ranking: readonly RankedEvidence[]): RankedEvidence[] {
  const keys = ranking.map(evidenceKey);
  return ranking.filter((section, index) => keys.indexOf(evidenceKey(section)) === index);
}

/**
 * Drops a topic's section if all the cards that it quotes are among the results themselves. It stays if it
 * leads to a card that was not found.
 */
function withoutRedundantTopics(results: readonly LibrarySearchResult[]): LibrarySearchResult[] {
  const found = new Set(results.map(documentKey));
  const isFound = (namespace: string, cited: string): boolean =>
    found.has(documentKey({ namespace, id: cited.split("@")[0] ?? "" }));
  return results.filter(
    ({ namespace, cites }) => cites.length === 0 || !cites.every((cited) => isFound(namespace, cited)),
  );
}

/**
 * Puts each document's best section before any document's second, so that even a short list shows sources
 * that disagree. The sections that only a longer search takes from a document come last, one round after the
 * other, so that a later page does not reorder the earlier ones.
 */
function bestOfEachDocumentFirst(sorted: readonly LibrarySearchResult[]): LibrarySearchResult[] {
  const seen = new Map<string, number>();
  const placed = sorted.map((result) => {
    const place = (seen.get(documentKey(result)) ?? 0) + 1;
    seen.set(documentKey(result), place);
    return { result, round: place === 1 ? 1 : Math.max(place, sectionsPerDocument(0)) };
  });
  return placed.sort((first, second) => first.round - second.round).map(({ result }) => result);
}
