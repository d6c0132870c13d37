import { DAY } from "../../core/time/duration.ts";

export const PULL_FIXES_MAX = 500;
/**
 * How long a board keeps posts, mail and notices (`talkMs`) and idle agents, and how many rows a growing
 * table keeps.
 */
export const BOARD_KEPT = { talkMs: 30 * DAY, agentMs: 90 * DAY, rows: 10_000 };
export const DAILY_COUNTS_KEPT = { ms: 730 * DAY, rows: 100_000 };
