import { MINUTE, SECOND } from "../../core/time/duration.ts";

export const DAEMON_RETRY_MS = { first: SECOND, max: MINUTE };
/**
 * The daemon exits after its login has been refused for this long. Exiting at once would make every hook
 * start a new process.
 */
export const DAEMON_LOCKED_OUT_MS = 5 * SECOND;
/**
 * The radar checks for edits every `intervalMs`. If that would take more than `share` of the daemon's time,
 * the pause grows, up to `intervalMsMax`. The pause is always at least twice as long as a check takes.
 */
export const RADAR_POLL = { intervalMs: 2 * SECOND, share: 0.1, intervalMsMax: 5 * SECOND };
