// Limits on how much the board holds. Limits on a single input, such as a title's length, are with the
// operations.
/** What would exceed one of these three limits is refused. */
export const TASKS_MAX = 100_000;
export const RESERVATIONS_PER_AGENT_MAX = 1000;
export const UNREAD_PER_AGENT_MAX = 1000;
/** An agent that holds no task drops out of lists after this long. Its next call brings it back. */
export const AGENT_LISTED_MS = 24 * 60 * 60_000;
/** Tool calls that have begun and not ended. Beyond this, the oldest is forgotten. */
export const CALLS_PER_AGENT_MAX = 32;
/** The files that an agent has edited last. Beyond this, the oldest is forgotten. */
export const EDITS_PER_AGENT_MAX = 20;
/** The items of a host's to-do list. Beyond this, the oldest is forgotten. */
export const TODOS_PER_AGENT_MAX = 200;

/** How many turns other agents' mail may start, until the person speaks or a task is finished. */
export const WAKES_BY_AGENTS_MAX = 3;
/** The rows of the board's history. Beyond this, the oldest is forgotten. */
export const HISTORY_ROWS_MAX = 10_000;

/** How much a board tells the team of its agents: the latest agents, and the first reservations of each. */
export const ROSTER_MAX = { agents: 1000, reservations: 100 };
/** How much goes to the team's list in one exchange. The rest follows in the next. */
export const EXCHANGE_MAX = { historyTasks: 200, lines: 500, messages: 500, runnersUp: 10_000 };
