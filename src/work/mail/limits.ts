import { DAY, SECOND } from "../../core/time/duration.ts";

/** The most text that one notice may add to an agent's context. */
export const NOTICE_CHARS_MAX = 1500;
export const INBOX_MESSAGES_DEFAULT = 50;
export const INBOX_WAIT_MS_MAX = DAY;
/** How long a sender waits to see an idle recipient's turn begin, and how often it looks. */
export const WAKE_CONFIRMATION = { waitMs: 4 * SECOND, pollMs: 25 };
