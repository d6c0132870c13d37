// Computes a fix's trust from its votes on the board, and ranks fixes.
import type { Board } from "../../coord/board.ts";
import { defineFact } from "../../coord/facts.ts";
import type { OutcomePayload } from "../knowledge/model/events.ts";
import type { Fix, FixVersion, VoteCounts } from "../knowledge/model/fixes.ts";

type TrustScore = Pick<Fix, "successes" | "failures" | "trust">;
type Vote = Pick<OutcomePayload, "outcome" | "replaces">;

/** True if the board syncs through a service. That counts all votes from one token as a single vote. */
export const votesByToken = defineFact<boolean>("votes by token");

/**
 * The same formula as the knowledge base's SQL function `trust`, used until the next pull. A test checks that
 * the two agree.
 */
export function trustScore(successes: number, failures: number): TrustScore {
  return { successes, failures, trust: (successes + 2) / (successes + failures + 4) };
}

/**
 * Counts a vote. Behind a service only a fix's first vote changes its trust here, since only the service
 * knows how this token has voted before. A later vote is added to `reports`, and the next pull brings the
 * trust.
 */
export function afterVote<Version extends FixVersion>(board: Board, version: Version, vote: Vote): Version {
  const reports = withVote(version.reports ?? version, vote);
  if (reports.successes + reports.failures > 1 && votesByToken.read(board)) return { ...version, reports };
  const { successes, failures } = withVote(version, vote);
  return { ...version, ...trustScore(successes, failures), ...(version.reports && { reports }) };
}

function withVote({ successes, failures }: VoteCounts, { outcome, replaces }: Vote): VoteCounts {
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

/**
 * Sorts the best fix first: by approval, then trust, then all agents' reports, then the project's own before
 * a global one, then the newest.
 */
export function byRank(a: Fix, b: Fix): number {
  return (
    Number(b.approved) - Number(a.approved) ||
    b.trust - a.trust ||
    reportedTrust(b) - reportedTrust(a) ||
    Number(a.global) - Number(b.global) ||
    Date.parse(b.at) - Date.parse(a.at)
  );
}
