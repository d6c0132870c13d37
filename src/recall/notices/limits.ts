import { MINUTE } from "../../core/time/duration.ts";

export const NOTICE_FIXES_MAX = 2;
export const NOTICES_SHOWN_DEFAULT = 20;
/** The room that a pitfall gets in a notice that also has a fix. */
export const PITFALL_NOTICE_CHARS_MAX = 600;
/** An agent that has not hit a failure for this long is no longer said to be working on it. */
export const WORKED_ON_MS_MAX = 30 * MINUTE;
