import { MINUTE, SECOND } from "../../core/time/duration.ts";

export const DAEMON_RETRY_MS = { first: SECOND, max: MINUTE };
/**
 * The daemon exits after its login has been refused for this long. Exiting at once would make every hook
 * start a new process.
 */
export const DAEMON_LOCKED_OUT_MS = 5 * SECOND;
