// Decides which fixes are offered to agents. The others stay visible in `show`.

import type { Settings } from "../../../core/settings/settings.ts";
import type { Fix } from "../../../knowledge/model/fixes.ts";

/** A fix with at least this many failure votes, and less trust than this, is no longer offered. */
const FAILING = { failures: 3, trust: 0.35 };

/**
 * docs/learning.md explains each state. A `quiet` fix is one that no other agent has needed yet: it is
 * offered to all but its author, and `review` does not list it. Only a revision can be `waiting`.
 */
export type FixState = "offered" | "quiet" | "rejected" | "failing" | "flagged" | "expired" | "waiting";

export type OfferFilter = (fix: Fix) => boolean;

export function fixStateOf(fix: Fix, nowMs: number = Date.now()): FixState {
  if (fix.rejected) return "rejected";
  if (fix.failures >= FAILING.failures && fix.trust < FAILING.trust) return "failing";
  if (fix.approved) return "offered";
  if (fix.quietUntil && Date.parse(fix.quietUntil) < nowMs) return "expired";
  if (fix.change?.doubt === "tests_weakened" || fix.change?.doubt === "unsafe") return "flagged";
  return fix.quietUntil ? "quiet" : "offered";
}

export const isInUse = (fix: Fix, nowMs: number): boolean =>
  ["offered", "quiet"].includes(fixStateOf(fix, nowMs));

export function offerFilter(settings: Settings, nowMs: number = Date.now()): OfferFilter {
  return (fix) => isInUse(fix, nowMs) && (fix.approved || !settings["learning.approved_only"]);
}
