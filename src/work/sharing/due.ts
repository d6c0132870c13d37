// Whether a board has reason to reach its team.
import { isLive, ownAgentStates } from "../../../coord/agents/liveness.ts";
import type { Board } from "../../../coord/board.ts";
import { type Membership, membershipOf } from "../../../coord/membership.ts";
import { hasHistory, unsentCount } from "../../../coord/sharing/outgoing.ts";
import { currentRoster } from "../../../coord/sharing/roster.ts";
import { FOLLOWING, RENEWAL } from "./limits.ts";

const renewalPeriodMs = ({ runtime }: Board): number =>
  Math.min(runtime.staleAfterMs / RENEWAL.timesPerLease, RENEWAL.periodMsMax);

/** How often to look at a board on which nothing happens. */
export const lookPeriodMs = (board: Board): number => Math.min(FOLLOWING.quietMs, renewalPeriodMs(board) / 4);

const periodsSinceRenewal = (board: Board, { last }: Membership): number =>
  Math.abs(board.runtime.clock.now().wallMs - (last?.atMs ?? 0)) / renewalPeriodMs(board);

export const isRenewalDue = (board: Board, membership: Membership): boolean =>
  periodsSinceRenewal(board, membership) >= 1;

/** A follower would have renewed the lease by now, so there is none. */
export const isRenewalOverdue = (board: Board, membership: Membership): boolean =>
  periodsSinceRenewal(board, membership) >= RENEWAL.overduePeriods;

/** Whether the board has anything that the list lacks, be it only that an agent's state has changed. */
export function hasNews(board: Board, { last, isReadOnly }: Membership): boolean {
  if (isReadOnly) return false;
  return unsentCount(board) > 0 || hasHistory(board) || currentRoster(board).stamp !== last?.rosterStamp;
}

/**
 * Whether the board is worth following. An agent that waits for its person needs no fixes yet, but with shared
 * tasks it keeps its claims, and mail may wake it.
 */
export function hasWork(board: Board): boolean {
  const [states, membership] = [ownAgentStates(board), membershipOf(board)];
  return membership ? states.some(isLive) || hasNews(board, membership) : states.includes("active");
}
