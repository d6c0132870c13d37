import type { Outcome } from "../knowledge/events.ts";
import type { Fix } from "../knowledge/knowledge.ts";

type Standing = Pick<Fix, "successes" | "failures" | "trust">;

/** Stands in for the knowledge base's `trust` function until the next pull. A test holds the two equal. */
export function standing(successes: number, failures: number): Standing {
  return { successes, failures, trust: (successes + 2) / (successes + failures + 4) };
}

export function afterVote(before: Standing, outcome: Outcome, replaces: Outcome | null): Standing {
  const change = (kind: Outcome): number => Number(outcome === kind) - Number(replaces === kind);
  return standing(
    Math.max(0, before.successes + change("success")),
    Math.max(0, before.failures + change("failure")),
  );
}

/** Approved first, then by trust, then the project's own before a global one, then the newest. */
export function byRank(a: Fix, b: Fix): number {
  return (
    Number(b.approved) - Number(a.approved) ||
    b.trust - a.trust ||
    Number(a.global) - Number(b.global) ||
    Date.parse(b.at) - Date.parse(a.at)
  );
}
