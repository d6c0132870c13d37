import { MIB } from "../limits.ts";
import { SECOND } from "../time/duration.ts";

export const CONFIG_BYTES_MAX = MIB;
/**
 * The most for `hooks.deadline` and `hooks.search_deadline`. Together they stay below the time after which a
 * host kills a hook.
 */
export const HOOK_DEADLINE_MS_MAX = 4 * SECOND;
export const REDACT_PATTERN_CHARS_MAX = 500;

export const MODEL_NAME_CHARS_MAX = 200;
