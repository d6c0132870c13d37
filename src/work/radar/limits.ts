import { MIB } from "../../core/limits.ts";
import { MINUTE, SECOND } from "../../core/time/duration.ts";

/** A snapshot leaves out a larger file, and all untracked ones when there are more. */
export const SNAPSHOT = { fileBytes: 20 * MIB, untrackedFiles: 10_000 };
/** A worktree is compared once it has rested for `restMs`, or after `waitMsMax` if it never does. */
export const RADAR_SETTLING = { restMs: 1.5 * SECOND, waitMsMax: 4 * SECOND };
export const CONFLICT_REMEMBERED_MS = 30 * MINUTE;
/** Of the paths, and of the agents, in one message. */
export const CONFLICTS_NAMED_MAX = 5;
