// Merges the keyword ranking and the embedding ranking into one list of search results, in which each section
// appears once.

import {
  type DocumentKind,
  documentKey,
  type Evidence,
  evidenceKey,
  type RankedEvidence,
} from "../../../knowledge/library/library-index.ts";
import { LIBRARY } from "../limits.ts";

export interface Candidate extends Evidence {
  /** The fused score, from 0 to 1. */
  score: number;
  /** The closeness that the keyword search and the embedding search each gave it, if they found it. */
  byWords?: number;
  byMeaning?: number;
  /** True if repeated negative verdicts have halved its score. */
  isLowered: boolean;
  isJudgedRelevant?: boolean;
}

/** The usual constant of reciprocal rank fusion. */
const RANK_OFFSET = 60;
const LOWERED = 0.5;
/**
 * A card ranks above a topic, which only quotes cards, and a topic above a trace, which nobody has reviewed.
 */
const KIND_WEIGHTS: Record<DocumentKind, number> = { card: 1, topic: 0.9, trace: 0.6 };

export function fuse(byWords: readonly RankedEvidence[], byMeaning: readonly RankedEvidence[]): Candidate[] {
  const fused = new Map<string, Candidate>();
  const paths = Object.entries({ byWords, byMeaning }).filter(([, ranking]) => ranking.length > 0);
  for (const [path, ranking] of paths) {
    for (const [place, { score, closeness, ...evidence }] of distinct(ranking).entries()) {
      // BM25 scores and cosines are not comparable, so two rankings are fused by rank alone. A single ranking
      // keeps its scores, relative to its best.
      const merit =
        paths.length > 1
          ? RANK_OFFSET / (RANK_OFFSET + place) / paths.length
          : score / (ranking[0]?.score ?? 1);
      const known = fused.get(evidenceKey(evidence)) ?? { ...evidence, score: 0, isLowered: false };
      fused.set(evidenceKey(evidence), { ...known, score: known.score + merit, [path]: closeness });
    }
  }
  const closest = Math.max(...[...byWords, ...byMeaning].map(({ closeness }) => closeness));
  const weighed = [...fused.values()].map((candidate) => {
    const isLowered = candidate.counts.doubts >= LIBRARY.doubtsToLower;
    const weight = closest * KIND_WEIGHTS[candidate.head.kind] * (isLowered ? LOWERED : 1);
    return { ...candidate, isLowered, score: candidate.score * weight };
  });
  return spread(withoutEchoes(weighed).sort((first, second) => second.score - first.score));
}

/**
 * Keeps the first copy of each section. There may be several, because two people's libraries can hold the
 * same source.
 */
function distinct(ranking: readonly RankedEvidence[]): RankedEvidence[] {
  const keys = ranking.map(evidenceKey);
  return ranking.filter((evidence, index) => keys.indexOf(evidenceKey(evidence)) === index);
}

/**
 * Drops a topic's section if all the cards that it quotes are among the results themselves. It stays if it
 * leads to a card that was not found.
 */
function withoutEchoes(candidates: readonly Candidate[]): Candidate[] {
  const found = new Set(candidates.map(documentKey));
  const isFound = (namespace: string, cited: string): boolean =>
    found.has(documentKey({ namespace, id: cited.split("@")[0] ?? "" }));
  return candidates.filter(
    ({ namespace, cites }) => cites.length === 0 || !cites.every((cited) => isFound(namespace, cited)),
  );
}

/**
 * Puts each document's best section before any document's second, so that even a short list shows sources
 * that disagree.
 */
function spread(sorted: readonly Candidate[]): Candidate[] {
  const keys = sorted.map(documentKey);
  const leads = (candidate: Candidate, index: number): boolean =>
    keys.indexOf(documentKey(candidate)) === index;
  return [...sorted.filter(leads), ...sorted.filter((candidate, index) => !leads(candidate, index))];
}
