import { MIB } from "../limits.ts";
import { SECOND } from "../time/duration.ts";

/** The largest settings file of a host that is read. Some hosts keep their history in the same file. */
export const HOST_FILE_BYTES_MAX = 64 * MIB;

/** How long a command waits for a locked board. */
export const BOARD_WAIT_MS = 10 * SECOND;
/**
 * How often `BOARD_WAIT_MS` is waited again while other writers do get their turn, as when a hundred start at
 * once.
 */
export const BOARD_WAIT_TURNS = 12;
/** How often a waiting command checks the board, in case the file watcher has missed a change. */
export const BOARD_POLL_MS = SECOND;
