// What was found, with how far it can be trusted and why.
import { clip } from "../base/text.ts";
import { wordsOf } from "../base/words/tokens.ts";
import type { Sighting } from "../knowledge/events.ts";
import type { Fix, Found } from "../knowledge/knowledge.ts";
import { byRank } from "../memory/trust.ts";
import { differentProgram, differentSetting } from "./circumstances.ts";
import { type FixView, fixView } from "./fix-view.ts";

export interface Match {
  kind: "failure";
  id: string;
  title: string;
  match: "exact" | "approximate";
  /** Only the same fingerprint is `high`. A `tentative` match is no answer, only a lead. */
  confidence: "high" | "likely" | "tentative";
  score: number;
  reason: string;
  fixes: FixView[];
  warnings: string[];
}

export type Verdict = Pick<Match, "match" | "confidence" | "reason">;

const WORDS_NAMED_MAX = 3;
const WORD_CHARS_MAX = 40;
/** An approximate match never scores as an exact one does. */
const APPROXIMATE_SCORE_MAX = 0.99;

export function matchOf(
  { fingerprint, headline, score, fixes }: Omit<Found, "signature">,
  verdict: Verdict,
  here?: Sighting,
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

export function shownScore({ match }: Verdict, score: number): number {
  return match === "exact" ? 1 : Math.min(APPROXIMATE_SCORE_MAX, Math.round(score * 100) / 100);
}

function programWarnings(fixes: readonly Fix[], here: Sighting): string[] {
  const [first, ...others] = fixes.map(({ sighting }) => differentProgram(sighting, here));
  return first && others.every(Boolean) ? [first] : [];
}

function viewFrom(fix: Fix, here: Sighting | undefined): FixView {
  const view = fixView(fix);
  return here ? { ...view, warnings: [...view.warnings, ...differentSetting(fix.sighting, here)] } : view;
}

export function exactMatch(here: Sighting, fixes: Fix[]): Match | undefined {
  if (fixes.length === 0) return undefined;
  const { fingerprint, headline } = here.failure;
  const isLinked = fixes.every(({ sighting }) => sighting.failure.fingerprint !== fingerprint);
  const reason = isLinked
    ? "A person has linked this failure to one with a fix."
    : "The fingerprint is the same.";
  const confidence = programWarnings(fixes, here).length > 0 ? "likely" : "high";
  return matchOf({ fingerprint, headline, score: 1, fixes }, { match: "exact", confidence, reason }, here);
}

/** Fixes for single errors of a failure that has several. `parts` are the fingerprints of those. */
export function partMatches(
  fixesOf: (fingerprint: string) => Fix[],
  here: Sighting,
  parts: readonly string[],
): Match[] {
  const reason = `It is one of the ${parts.length} errors in this output.`;
  return parts.flatMap((fingerprint) => {
    const fixes = fixesOf(fingerprint);
    const headline = fixes[0]?.sighting.failure.headline;
    return headline === undefined
      ? []
      : matchOf(
          { fingerprint, headline, score: 1, fixes },
          { match: "approximate", confidence: "likely", reason },
          here,
        );
  });
}

/** Lookalikes differ in one name and need different fixes, so no score makes one `likely`. */
export function lookalikeMatch(found: Found, here: Sighting): Match {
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
  const [ours, theirs] = [onlyIn(signature, found.signature), onlyIn(found.signature, signature)];
  const differences = [ours && `this one has ${ours}`, theirs && `that one has ${theirs}`]
    .filter(Boolean)
    .join(", and ");
  const reason = `The wording is alike${differences ? `, but ${differences}` : ""}.`;
  return matchOf(found, { match: "approximate", confidence: "tentative", reason }, here);
}

function onlyIn(text: string, other: string): string {
  const shared = new Set(wordsOf(other));
  const own = [...new Set(wordsOf(text))].filter((word) => !shared.has(word));
  const named = own.slice(0, WORDS_NAMED_MAX).map((word) => `"${clip(word, WORD_CHARS_MAX)}"`);
  return `${named.join(", ")}${own.length > named.length ? " and more" : ""}`;
}
