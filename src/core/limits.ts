// Every bound on input, waiting and output. The failure pipeline keeps its own in src/fingerprint/limits.ts.
import { MINUTE } from "./time/duration.ts";

export const MIB = 1024 * 1024;

export const AGENT_NAME_CHARS_MAX = 64;
export const PROJECT_NAME_CHARS_MAX = 300;
/** A longer command is cut, after redaction, and not refused. */
export const COMMAND_CHARS_MAX = 2000;
/** Of a command that a hook is told, such as one with a whole file in it. */
export const COMMAND_READ_CHARS_MAX = 32_000;
/** A copy of fixes older than this wakes the daemon. */
export const PULL_FRESH_MS = 5 * MINUTE;
/** The log, and the one before it, each stay under about this size. */
export const LOG_BYTES_MAX = MIB;
export const PROJECT_FILE_BYTES_MAX = 4 * MIB;
export const PATH_CHARS_MAX = 500;

export const GIT_WAIT_MS = MINUTE;

export const APPROXIMATE_MATCHES_MAX = 3;
export const SEARCH_CHARS_MAX = 20_000;
/** Of a transcript or a backup. */
export const LINE_CHARS_MAX = 32 * MIB;
export const MACHINE_NAME_CHARS_MAX = 64;
