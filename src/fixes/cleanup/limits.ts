import { DAY } from "../../core/time/duration.ts";

/**
 * How long a board keeps posts, mail and notices (`messageMs`) and idle agents, and how many rows a growing
 * table keeps.
 */
export const BOARD_KEPT = { messageMs: 30 * DAY, agentMs: 90 * DAY, rows: 10_000 };
export const DAILY_COUNTS_KEPT = { ms: 730 * DAY, rows: 100_000 };
/** How many of the open tasks that `forget` touches it names. `--json` has all. */
export const OPEN_TASKS_SHOWN_MAX = 20;
