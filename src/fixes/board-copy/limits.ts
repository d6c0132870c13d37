import { MINUTE } from "../../core/time/duration.ts";

/** After this long an agent may have lost a notice from its context, so the notice may be shown again. */
export const NOTICE_REMEMBERED_MS = 30 * MINUTE;
/** A fix with at least this many failure votes, and less trust than this, is no longer offered. */
export const RETIRED = { failures: 3, trust: 0.35 };

export const BACKGROUND_COMMANDS_PER_AGENT_MAX = 20;
