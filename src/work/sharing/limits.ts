import { MINUTE, SECOND } from "../../core/time/duration.ts";

/** A copy that was brought up to date this recently is not fetched again before a change is proposed. */
export const FRESH_COPY_MS = 200;

/** A claim of the next task names `factor` runners-up for each rival, and that many times more after each loss. */
export const RUNNERS_UP = { factor: 3, ownAgents: 8 };

/** After each lost race a proposal waits `stepMs` longer. */
export const CONTENTION = { stepMs: 20, pauseMsMax: 500, giveUpMs: 30 * SECOND };

/**
 * If an attempt to reach the list has failed only after `slowMs`, calls that can do without the list leave it
 * alone for `pauseMs`. So a server that hangs does not slow each of them.
 */
export const SLOW_FAILURE = { slowMs: SECOND, pauseMs: 30 * SECOND };

/** A lease is renewed this many times in its length, and at least every `periodMsMax`. A command renews it itself after `overduePeriods`. */
export const RENEWAL = { timesPerLease: 3, periodMsMax: MINUTE, overduePeriods: 1.5 };

/**
 * A follower looks at its board every `tickMs` if that has changed, and otherwise every `quietMs`. It asks the
 * server for news at most every `askMs`, which behind a pooler is how often it polls.
 */
export const FOLLOWING = { tickMs: 500, quietMs: 5 * SECOND, askMs: 2 * SECOND, retryMsMax: 10 * SECOND };

/** How many renumbered tasks a warning names. */
export const RENUMBERINGS_SHOWN_MAX = 5;
