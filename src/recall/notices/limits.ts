import { MINUTE } from "../../core/time/duration.ts";

export const NOTICE_FIXES_MAX = 2;
export const NOTICES_SHOWN_DEFAULT = 20;
/** Of a notice that also has a fix. */
export const PITFALL_NOTICE_CHARS_MAX = 600;
/** Nor is it said to be working on a failure that it has not met for this long. */
export const WORKED_ON_MS_MAX = 30 * MINUTE;
