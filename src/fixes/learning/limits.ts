import { MINUTE } from "../../core/time/duration.ts";

export const DEAD_ENDS = { kept: 3, diffChars: 600 };
/** A repository whose changes git could not list in time is not asked again for this long. */
export const TOO_LARGE_REMEMBERED_MS = 30 * MINUTE;
/** For each call of git while an agent waits. */
export const WATCH_GIT_WAIT_MS = 700;
/** A fix that took this many failing runs, or this long and a second run, is worth asking the reason for. */
export const HARD_WON = { tries: 3, ms: 10 * MINUTE };

/** An agent that has run this many commands since a failure, and not that one, has moved on from it. */
export const COMMANDS_WATCHED = 8;
