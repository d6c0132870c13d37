// Turns a library search result into a match, the form in which `search`, `recall` and `ask` return it.
import { describeTypos } from "../../../core/search/typos.ts";
import { type Match, type MatchVerdict, shownScore } from "../../../fixes/matching/match.ts";
import type { DocumentKind, UseCounts, Visibility } from "../../../knowledge/library/types.ts";
import { LIBRARY } from "../limits.ts";
import type { LibrarySearchResult } from "./fuse.ts";

/** One section of a library document, which the docs call evidence. It is text to read, and never a fix. */
export interface LibraryMatch extends Omit<Match, "kind" | "fixes"> {
  kind: DocumentKind;
  fixes: [];
  source: string;
  section: string;
  namespace: string;
  visibility: Visibility;
  text: string;
  claim_level?: string;
  counts: UseCounts;
}

export const MATCHED_BY_ID: MatchVerdict = { match: "exact", confidence: "high", reason: "It has this id." };

export function toLibraryMatch(result: LibrarySearchResult, verdict = verdictOn(result)): LibraryMatch {
  const { id, namespace, visibility, section, text, head, counts, score, isLowered } = result;
  return {
    kind: head.kind,
    id,
    title: head.title,
    ...verdict,
    score: shownScore(verdict, score),
    fixes: [],
    warnings: [
      ...(head.kind === "trace" ? ["This is a conversation, which nobody has reviewed."] : []),
      ...(isLowered ? [`Its last ${LIBRARY.negativeVerdictsToLower} verdicts were negative.`] : []),
    ],
    source: head.source,
    section,
    namespace,
    visibility,
    text,
    claim_level: head.claimLevel,
    counts,
  };
}

/**
 * A result that was found by keywords or embeddings is only tentative. It becomes likely if the judge model
 * agrees.
 */
function verdictOn({ byWords, byMeaning, isJudgedRelevant, typos }: LibrarySearchResult): MatchVerdict {
  const reasons = [
    byWords !== undefined &&
      `It has ${byWords > 0.99 ? "all" : "some"} of the words searched for.${describeTypos(typos)}`,
    byMeaning !== undefined && "It is near in meaning.",
    isJudgedRelevant && "The judge found it relevant.",
  ];
  const confidence = isJudgedRelevant ? "likely" : "tentative";
  return { match: "approximate", confidence, reason: reasons.filter(Boolean).join(" ") };
}
