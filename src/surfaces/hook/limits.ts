import { MIB } from "../../core/limits.ts";
import { DAY, SECOND } from "../../core/time/duration.ts";

export const PAYLOAD_BYTES_MAX = 32 * MIB;
export const GREETING_CHARS_MAX = 1000;
/** Even past its deadline a hook waits this long for the lock, as a busy machine may have started it late. */
export const BOARD_WAIT_MS_MIN = 250;
/** How long the hook waits for the host to write the payload, or to read the answer. */
export const PAYLOAD_WAIT_MS = SECOND;

/** A resident gives no answer this close to the host's timeout, since the host began to count earlier. */
export const REPLY_MARGIN_MS = SECOND / 2;
/** How long a prompt waits for its session's MCP server to come up, and then for a sign of life from it. */
export const SERVER_CHECK = { startMs: 3 * SECOND, answerMs: SECOND };

/**
 * The most worktrees that are remembered for a session, and how long the list is kept if its host is killed.
 */
export const VISITED_WORKTREES = { worktrees: 12, keptMs: 7 * DAY };
