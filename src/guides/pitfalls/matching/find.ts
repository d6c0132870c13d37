// Finds the pitfalls that match a failure, for `recall` and hooks. `search.ts` finds those that match a query.

import { APPROXIMATE_MATCHES_MAX } from "../../../core/limits.ts";
import { keywordsOf, partsOf } from "../../../core/search/tokens.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { sameFailures } from "../../../fixes/board-copy/failures/links.ts";
import type { AnalysedResult } from "../../../fixes/capture/occurrence.ts";
import { NAMES_NO_CAUSE } from "../../../fixes/matching/known-fixes.ts";
import type { MatchVerdict } from "../../../fixes/matching/match.ts";
import { rankBySimilarity } from "../../../knowledge/search/similarity.ts";
import { readPitfalls } from "../cache.ts";
import { PITFALLS_SCORED_MAX } from "../limits.ts";
import { isOpen, type Pitfall } from "../pitfall.ts";
import { type PitfallMatch, pitfallMatch } from "./match.ts";

export interface FoundPitfalls {
  matches: PitfallMatch[];
  warnings: string[];
}

export type Candidate = MatchVerdict & { pitfall: Pitfall; score?: number };

export const SAME_FAILURE = {
  match: "exact",
  confidence: "high",
  reason: "Its symptom has this fingerprint.",
} as const;
const SAME_WITHOUT_CAUSE = { match: "exact", confidence: "tentative", reason: NAMES_NO_CAUSE } as const;
const PART_OF_OUTPUT = {
  match: "approximate",
  confidence: "likely",
  reason: "Its symptom is one of the errors in this output.",
} as const;
export const SIMILAR_WORDING = {
  match: "approximate",
  confidence: "tentative",
  reason: "Its symptom is worded alike.",
} as const;
const NO_VERSIONS = { isAffected: undefined, remarks: [] };

/**
 * Matches by fingerprint, or failing that by similar wording. A hook or `run` reads only the pitfalls that
 * have one of the failure's fingerprints, because an agent is waiting.
 */
export async function findPitfallsForFailure(
  workspace: Workspace,
  { occurrence, parts }: AnalysedResult,
): Promise<FoundPitfalls> {
  const { fingerprint, signature } = occurrence.failure;
  const same = sameFailures(workspace.board, fingerprint);
  const { pitfalls, warnings } = await readWithWarnings(
    workspace,
    workspace.caller.hasDeadline ? [...same, ...parts] : undefined,
  );
  if (pitfalls.length === 0) return { matches: [], warnings };
  const lookalikes = (): Candidate[] =>
    rankBySimilarity(
      signature,
      batchesToScore(pitfalls, keywordsOf(signature)).next().value ?? [],
      APPROXIMATE_MATCHES_MAX,
    ).map(({ pitfall, score }) => ({ ...SIMILAR_WORDING, pitfall, score }));
  const verdict = occurrence.failure.causes?.length ? SAME_FAILURE : SAME_WITHOUT_CAUSE;
  const certain = [
    ...withFingerprints(pitfalls, same, verdict),
    ...withFingerprints(pitfalls, parts, PART_OF_OUTPUT),
  ];
  return {
    matches: await toMatches(workspace, certain.length > 0 ? certain : lookalikes(), occurrence.versions),
    warnings,
  };
}

/** Reads the pitfalls. Only the first problem with their files becomes a warning. */
export async function readWithWarnings(
  workspace: Workspace,
  fingerprints?: string[],
): Promise<{ pitfalls: Pitfall[]; warnings: string[] }> {
  const faults: string[] = [];
  const pitfalls = await readPitfalls(workspace, { fingerprints, warn: (message) => faults.push(message) });
  const more = faults.length > 1 ? " `waysign pitfall validate` lists all such faults." : "";
  return { pitfalls, warnings: faults.slice(0, 1).map((fault) => fault + more) };
}

/**
 * The pitfalls with one of these fingerprints. If an open one is among them, archived ones are left out,
 * since archiving is how a duplicate is retired.
 */
export function withFingerprints(
  pitfalls: readonly Pitfall[],
  fingerprints: readonly string[],
  verdict: MatchVerdict,
): Candidate[] {
  const found = pitfalls.filter((pitfall) => pitfall.fingerprints.some((one) => fingerprints.includes(one)));
  const kept = found.some(isOpen) ? found.filter(({ status }) => status !== "archived") : found;
  return kept.map((pitfall) => ({ ...verdict, pitfall }));
}

export const wholeTextOf = ({ title, sections, notes }: Pitfall): string =>
  [title, ...Object.values(sections), notes].join("\n");

/**
 * Prepares the pitfalls that have any of the keywords for scoring, in batches, those with the most first. The
 * scorer reads only the start of a text, so it gets each pitfall's sentences that contain those words, the best
 * first.
 */
export function* batchesToScore(pitfalls: readonly Pitfall[], keywords: readonly string[]) {
  const words = [...new Set(keywords.flatMap((word) => [word, ...partsOf(word)]))];
  function withMostWords<Item>(items: readonly Item[], textOf: (item: Item) => string): Item[] {
    return items
      .map((item) => {
        const plain = textOf(item).normalize("NFKC").toLowerCase();
        return { item, shared: words.filter((word) => plain.includes(word)).length };
      })
      .filter(({ shared }) => shared > 0)
      .sort((first, second) => second.shared - first.shared)
      .map(({ item }) => item);
  }
  const sharing = withMostWords(pitfalls, wholeTextOf);
  for (let start = 0; start < sharing.length; start += PITFALLS_SCORED_MAX) {
    yield sharing.slice(start, start + PITFALLS_SCORED_MAX).map((pitfall) => ({
      pitfall,
      headline: pitfall.title,
      signature: pitfall.signature,
      fixText: withMostWords(wholeTextOf(pitfall).split(/\n|(?<=[.。])\s/), String).join("\n"),
    }));
  }
}

/** Turns candidates into matches, after comparing their version ranges with the project's versions. */
export async function toMatches(
  workspace: Workspace,
  candidates: readonly Candidate[],
  runtimesSeen: Record<string, string>,
): Promise<PitfallMatch[]> {
  const pitfalls = candidates.map(({ pitfall }) => pitfall);
  // Most pitfalls name no versions, and then a hook need not load the code that compares them.
  const hasRanges = pitfalls.some(({ affects, fixedIn }) => affects.length + fixedIn.length > 0);
  const check = hasRanges
    ? await (await import("../versions/check.ts")).loadVersionCheck(workspace, pitfalls, runtimesSeen)
    : () => NO_VERSIONS;
  return candidates.map(({ pitfall, ...verdict }) => pitfallMatch(pitfall, verdict, check(pitfall)));
}
