// Builds matches: a known failure with its fixes, and how sure waysign is that they apply. Packets and
// notices are made from these.
import type { Occurrence } from "../../knowledge/model/events.ts";
import type { FailureMarks, FoundFailure } from "../../knowledge/model/failures.ts";
import type { Fix } from "../../knowledge/model/fixes.ts";
import { type FixView, fixView } from "../fix-view.ts";
import { byRank } from "../trust.ts";
import { differentEnvironment, differentProgram } from "./environment-warnings.ts";

/** Only the matches of a search have marks. A recall's packet has them for the failure at hand. */
export interface Match extends Partial<FailureMarks> {
  kind: "failure";
  id: string;
  title: string;
  match: "exact" | "approximate";
  /** `high` needs the same fingerprint, and `likely` the same cause. A `tentative` match is only a hint. */
  confidence: "high" | "likely" | "tentative";
  score: number;
  reason: string;
  fixes: FixView[];
  warnings: string[];
}

export type MatchVerdict = Pick<Match, "match" | "confidence" | "reason">;

/** Keeps an approximate match's score below the 1 of an exact match. */
const APPROXIMATE_SCORE_MAX = 0.99;

export function matchOf(
  { fingerprint, headline, score, fixes }: Omit<FoundFailure, "signature">,
  verdict: MatchVerdict,
  here?: Occurrence,
): Match {
  return {
    kind: "failure",
    id: fingerprint,
    title: headline,
    ...verdict,
    score: shownScore(verdict, score),
    fixes: fixes.toSorted(byRank).map((fix) => viewFrom(fix, here)),
    warnings: here ? programWarnings(fixes, here) : [],
  };
}

export function shownScore({ match }: MatchVerdict, score: number): number {
  return match === "exact" ? 1 : Math.min(APPROXIMATE_SCORE_MAX, Math.round(score * 100) / 100);
}

function programWarnings(fixes: readonly Fix[], here: Occurrence): string[] {
  const [first, ...others] = fixes.map(({ sighting: occurrence }) => differentProgram(occurrence, here));
  return first && others.every(Boolean) ? [first] : [];
}

function viewFrom(fix: Fix, here: Occurrence | undefined): FixView {
  const view = fixView(fix);
  return here ? { ...view, warnings: [...view.warnings, ...differentEnvironment(fix.sighting, here)] } : view;
}

export function exactMatch(here: Occurrence, fixes: Fix[]): Match {
  const { fingerprint, headline } = here.failure;
  const isLinked = fixes.every(({ sighting: occurrence }) => occurrence.failure.fingerprint !== fingerprint);
  const reason = isLinked
    ? "A person has linked this failure to one with a fix."
    : "The fingerprint is the same.";
  const confidence = programWarnings(fixes, here).length > 0 ? "likely" : "high";
  return matchOf({ fingerprint, headline, score: 1, fixes }, { match: "exact", confidence, reason }, here);
}

/**
 * A match for a failure that search found by its wording. Similar errors often differ in one name and need
 * different fixes, so only an equal signature makes it `likely`, whatever the score.
 */
export function lookalikeMatch(found: FoundFailure, here: Occurrence): Match {
  const { signature } = here.failure;
  if (signature === found.signature) {
    const reason = "The error is the same, but was printed in another form, as without its trace.";
    return matchOf(found, { match: "approximate", confidence: "likely", reason }, here);
  }
  const theirErrors = found.signature.split("\n");
  if (signature.split("\n").every((error) => theirErrors.includes(error))) {
    const reason = "That failure had the same error among others, and its fix may be for those.";
    return matchOf(found, { match: "approximate", confidence: "tentative", reason }, here);
  }
  const reason = "The wording is alike, but the error is another.";
  return matchOf(found, { match: "approximate", confidence: "tentative", reason }, here);
}
