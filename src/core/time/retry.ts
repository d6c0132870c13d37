import { setTimeout as sleep } from "node:timers/promises";

/** How a call that failed for a passing reason is retried. The pause doubles each time. */
const RETRY = { attempts: 3, firstPauseMs: 100 };

/** Varies a pause at random, so that a team's machines do not all return to a server at once. */
export const withJitter = (ms: number): number => ms * (0.5 + Math.random());

/**
 * Retries with exponential backoff. `pauseFor` gives the least pause for an error, or undefined if a retry
 * would not help.
 */
export async function retrying<T>(
  attempt: () => Promise<T>,
  pauseFor: (error: unknown) => number | undefined,
): Promise<T> {
  for (let tried = 1; ; tried++) {
    try {
      return await attempt();
    } catch (error) {
      const leastMs = pauseFor(error);
      if (leastMs === undefined || tried === RETRY.attempts) throw error;
      await sleep(leastMs + withJitter(RETRY.firstPauseMs * 2 ** (tried - 1)));
    }
  }
}

/** Rejects with `tooLate()` when the time is up. The work itself goes on. */
export function withDeadline<T>(work: Promise<T>, waitMs: number, tooLate: () => Error): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(tooLate()), waitMs);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
