import type { Board } from "../../../../coord/board.ts";
import { defineFact } from "../../../../coord/facts.ts";
import type { OutcomePayload } from "../../../knowledge/events.ts";
import type { Fix, FixVersion, Votes } from "../../../knowledge/knowledge.ts";

type TrustScore = Pick<Fix, "successes" | "failures" | "trust">;
type Vote = Pick<OutcomePayload, "outcome" | "replaces">;

/** The board's votes go through a service, which counts them all as one token's. */
export const votesByToken = defineFact<boolean>("votes by token");

/** Stands in for the knowledge base's `trust` function until the next pull. A test holds the two equal. */
export function trustScore(successes: number, failures: number): TrustScore {
  return { successes, failures, trust: (successes + 2) / (successes + failures + 4) };
}

/** Only the service knows what a token has said before, so behind one a further vote waits for the next pull. */
export function afterVote<Version extends FixVersion>(board: Board, version: Version, vote: Vote): Version {
  const reports = withVote(version.reports ?? version, vote);
  if (reports.successes + reports.failures > 1 && votesByToken.read(board)) return { ...version, reports };
  const { successes, failures } = withVote(version, vote);
  return { ...version, ...trustScore(successes, failures), ...(version.reports && { reports }) };
}

function withVote({ successes, failures }: Votes, { outcome, replaces }: Vote): Votes {
  const change = (kind: Vote["outcome"]): number => Number(outcome === kind) - Number(replaces === kind);
  return {
    successes: Math.max(0, successes + change("success")),
    failures: Math.max(0, failures + change("failure")),
  };
}

function reportedTrust(fix: Fix): number {
  const { successes, failures } = fix.reports ?? fix;
  return trustScore(successes, failures).trust;
}

/** Approved first, then by trust, then by all agents' reports, then a project's own before a global one, then the newest. */
export function byRank(a: Fix, b: Fix): number {
  return (
    Number(b.approved) - Number(a.approved) ||
    b.trust - a.trust ||
    reportedTrust(b) - reportedTrust(a) ||
    Number(a.global) - Number(b.global) ||
    Date.parse(b.at) - Date.parse(a.at)
  );
}
