// Decides which fixes are offered to agents. The others stay visible in `show`.

import type { Settings } from "../../../core/settings/settings.ts";
import { FAILING_FIX } from "../../../knowledge/limits.ts";
import { type Fix, type FixState, STATES_IN_USE } from "../../../knowledge/model/fixes.ts";

export type OfferFilter = (fix: Fix) => boolean;

/** The knowledge base has the same rules in SQL, in src/knowledge/fixes/fix-state.ts. */
export function fixStateOf(fix: Fix, nowMs: number = Date.now()): FixState {
  if (fix.rejected) return "rejected";
  if (fix.failures >= FAILING_FIX.failures && fix.trust < FAILING_FIX.trust) return "failing";
  if (fix.approved) return "offered";
  if (fix.quietUntil && Date.parse(fix.quietUntil) < nowMs) return "expired";
  if (fix.change?.doubt === "tests_weakened" || fix.change?.doubt === "unsafe") return "flagged";
  return fix.quietUntil ? "quiet" : "offered";
}

export const isInUse = (fix: Fix, nowMs: number): boolean => STATES_IN_USE.includes(fixStateOf(fix, nowMs));

export function offerFilter(settings: Settings, nowMs: number = Date.now()): OfferFilter {
  return (fix) => isInUse(fix, nowMs) && (fix.approved || !settings["learning.approved_only"]);
}
