import { MIB } from "../limits.ts";
import { SECOND } from "../time/duration.ts";

export const CONFIG_BYTES_MAX = MIB;
/** Both of a hook's deadlines together stay below the time after which a host ends it. */
export const HOOK_DEADLINE_MS_MAX = 4 * SECOND;
export const REDACT_PATTERN_CHARS_MAX = 500;

export const MODEL_NAME_CHARS_MAX = 200;
