import { DAY } from "../../core/time/duration.ts";

export const PULL_FIXES_MAX = 500;
/** What a board keeps of its past. */
export const BOARD_KEPT = { talkMs: 30 * DAY, agentMs: 90 * DAY, rows: 10_000 };
export const DAILY_COUNTS_KEPT = { ms: 730 * DAY, rows: 100_000 };
