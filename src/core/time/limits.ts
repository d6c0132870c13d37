import { DAY } from "./duration.ts";

/** Retention runs this often. After a longer gap, which may be a wrong clock, it waits one period more. */
export const ROUTINE = { periodMs: DAY, doubtfulGapMs: 7 * DAY };
