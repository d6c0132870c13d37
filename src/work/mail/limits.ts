import { DAY } from "../../core/time/duration.ts";

/** The most text that one notice may add to an agent's context. */
export const NOTICE_CHARS_MAX = 1500;
export const INBOX_MESSAGES_DEFAULT = 50;
export const INBOX_WAIT_MS_MAX = DAY;
