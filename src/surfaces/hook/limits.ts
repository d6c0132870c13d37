import { MIB } from "../../core/limits.ts";
import { DAY, SECOND } from "../../core/time/duration.ts";

export const PAYLOAD_BYTES_MAX = 32 * MIB;
export const GREETING_CHARS_MAX = 1000;
/** Even past its deadline a hook waits this long for the lock, as a busy machine may have started it late. */
export const BOARD_WAIT_MS_MIN = 250;
export const PAYLOAD_WAIT_MS = SECOND;

/** How many worktrees of one session hear its events, and how long the list of them outlasts a killed host. */
export const VISITED = { worktrees: 12, keptMs: 7 * DAY };
