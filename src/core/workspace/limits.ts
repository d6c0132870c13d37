import { MIB } from "../limits.ts";
import { SECOND } from "../time/duration.ts";

/** Of a host's settings, in which some keep their history too. */
export const HOST_FILE_BYTES_MAX = 64 * MIB;

export const BOARD_WAIT_MS = 10 * SECOND;
/** That many times over while other writers get through, as when a hundred start at once. */
export const BOARD_WAIT_TURNS = 12;
/** Behind the watcher, which can miss a change. */
export const BOARD_POLL_MS = SECOND;
