import { MIB } from "../../core/limits.ts";
import { DAY, SECOND } from "../../core/time/duration.ts";

export const PAYLOAD_BYTES_MAX = 32 * MIB;
export const GREETING_CHARS_MAX = 1000;
/** Even past its deadline a hook waits this long for the lock, as a busy machine may have started it late. */
export const BOARD_WAIT_MS_MIN = 250;
/** How long the hook waits for the host to write the payload, or to read the answer. */
export const PAYLOAD_WAIT_MS = SECOND;

/**
 * The most worktrees that are remembered for a session, and how long the list is kept if its host is killed.
 */
export const VISITED_WORKTREES = { worktrees: 12, keptMs: 7 * DAY };
