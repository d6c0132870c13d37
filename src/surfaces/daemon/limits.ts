import { MINUTE, SECOND } from "../../core/time/duration.ts";

export const DAEMON_RETRY_MS = { first: SECOND, max: MINUTE };
/** Long enough that a wrong password does not make every hook start a process. */
export const DAEMON_LOCKED_OUT_MS = 5 * SECOND;
/**
 * The daemon looks for edits every `intervalMs`. Where looking would take over `share` of its time, it does so less
 * often, down to every `intervalMsMax`. It never pauses for less than twice as long as a look takes.
 */
export const RADAR_POLL = { intervalMs: 2 * SECOND, share: 0.1, intervalMsMax: 5 * SECOND };
