// Bounds that several rooms share. A bound of one feature is in that feature's folder.
import { MINUTE } from "./time/duration.ts";

export const MIB = 1024 * 1024;

export const AGENT_NAME_CHARS_MAX = 64;
export const PROJECT_NAME_CHARS_MAX = 300;
/** How much of a failed command is stored. A longer one is cut after redaction, and not refused. */
export const COMMAND_CHARS_MAX = 2000;
/** How much of a shell command a hook parses. Agents write whole files through here-documents. */
export const COMMAND_READ_CHARS_MAX = 32_000;
/** When the board's copy of the fixes is older than this, the next call wakes the daemon to pull. */
export const PULL_FRESH_MS = 5 * MINUTE;
/** waysign's log file is rotated at about this size, and one earlier file is kept. */
export const LOG_BYTES_MAX = MIB;
/** The largest task, pitfall or playbook file that is read from a worktree. */
export const PROJECT_FILE_BYTES_MAX = 4 * MIB;
export const PATH_CHARS_MAX = 500;

export const GIT_WAIT_MS = MINUTE;

/** How many matches an answer may have that only resemble what was asked. */
export const APPROXIMATE_MATCHES_MAX = 3;
export const SEARCH_CHARS_MAX = 20_000;
/** The longest line that is read from a JSON Lines file, which is a transcript or a backup. */
export const LINE_CHARS_MAX = 32 * MIB;
export const MACHINE_NAME_CHARS_MAX = 64;
