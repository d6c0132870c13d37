// Bounds on what the board holds, which only it can check.
export const TASKS_MAX = 100_000;
export const RESERVATIONS_PER_AGENT_MAX = 1000;
export const UNREAD_PER_AGENT_MAX = 1000;
/** An agent that holds nothing drops out of lists after this long. It returns with its next call. */
export const AGENT_LISTED_MS = 24 * 60 * 60_000;
export const CALLS_PER_AGENT_MAX = 32;
export const EDITS_PER_AGENT_MAX = 20;
