// The badges that say what kind of fix something is, whether agents get it, and what is known of a failure.
import type { JSX } from "preact";
import type { FailureRow } from "../../../../fixes/failure-view.ts";
import type { FixKind } from "../../../../knowledge/model/change.ts";
import { type FixState, STATES_IN_USE } from "../../../../knowledge/model/fixes.ts";
import { Badge, type Tone } from "./text.tsx";

export const FIX_KIND_WORDS: Record<FixKind, { name: string; meaning: string }> = {
  command: { name: "command", meaning: "Run it this way" },
  setup: { name: "set-up", meaning: "Run this first" },
  patch: { name: "patch", meaning: "The edits after which it passed" },
  commit: { name: "commit", meaning: "Bring in the commit that fixed it" },
  note: { name: "note", meaning: "In somebody's words" },
};

const STATE_WORDS: Record<Exclude<FixState, "offered">, { name: string; tone: Tone }> = {
  quiet: { name: "not yet needed by others", tone: "plain" },
  flagged: { name: "needs approval", tone: "warn" },
  waiting: { name: "needs approval", tone: "warn" },
  failing: { name: "keeps failing", tone: "bad" },
  rejected: { name: "rejected", tone: "bad" },
  expired: { name: "expired", tone: "plain" },
};

export function StateBadge({ state }: { state: FixState }): JSX.Element | null {
  if (state === "offered") return null;
  return <Badge tone={STATE_WORDS[state].tone}>{STATE_WORDS[state].name}</Badge>;
}

/** Sums up a failure's fixes: those that agents are offered by their kind, and the others by why they are not. */
export function FixBadges({ counts }: { counts: FailureRow["fix_counts"] }): JSX.Element {
  const inUse = counts.filter(({ state }) => STATES_IN_USE.includes(state));
  const kinds = inUse.map(
    ({ kind, by_cause: isByCause }) => `${FIX_KIND_WORDS[kind].name}${isByCause ? ", same cause" : ""}`,
  );
  const withheld = counts.filter((counted) => !inUse.includes(counted)).map(({ state }) => state);
  return (
    <span class="row">
      {inUse.length === 0 && <Badge>no fix</Badge>}
      {[...new Set(kinds)].map((kind) => (
        <Badge key={kind} tone="good">
          {kind}
        </Badge>
      ))}
      {[...new Set(withheld)].map((state) => (
        <StateBadge key={state} state={state} />
      ))}
    </span>
  );
}

export function FailureBadges({
  preexisting,
  flaky,
}: {
  preexisting?: boolean;
  flaky?: boolean;
}): JSX.Element {
  return (
    <>
      {preexisting && <Badge tone="info">pre-existing</Badge>}
      {flaky && <Badge tone="warn">flaky</Badge>}
    </>
  );
}
