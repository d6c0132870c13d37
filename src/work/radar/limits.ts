import { MIB } from "../../core/limits.ts";
import { MINUTE, SECOND } from "../../core/time/duration.ts";

/**
 * A snapshot leaves out any file over `fileBytes`, and all untracked files if they exceed `untrackedFiles`.
 */
export const SNAPSHOT = { fileBytes: 20 * MIB, untrackedFiles: 10_000 };
/** How many worktrees are read, or pairs compared, at the same time. */
export const GIT_CALLS_AT_ONCE = 4;
/**
 * The radar checks for edits every `intervalMs`. If that would take more than `share` of the time,
 * the pause grows, up to `intervalMsMax`. The pause is always at least twice as long as a check takes.
 */
export const RADAR_POLL = { intervalMs: 2 * SECOND, share: 0.1, intervalMsMax: 5 * SECOND };
/** A changed worktree is scanned once it has had no edit for `restMs`, or at the latest after `waitMsMax`. */
export const RADAR_DEBOUNCE = { restMs: 1.5 * SECOND, waitMsMax: 4 * SECOND };
/** A conflict that returns after being gone for this long is announced again. */
export const CONFLICT_REMEMBERED_MS = 30 * MINUTE;
/** How many paths, and how many agents, one message names. */
export const CONFLICTS_NAMED_MAX = 5;
