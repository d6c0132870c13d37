import { MIB } from "../../core/limits.ts";
import { MINUTE } from "../../core/time/duration.ts";

/** How many failed attempts a patch lists, and how long each one's diff may be. */
export const DEAD_ENDS = { kept: 3, diffChars: 600 };
/** After `git status` has timed out, it is not run on the whole worktree again for this long. */
export const TOO_LARGE_REMEMBERED_MS = 30 * MINUTE;
/** A larger index has over about 80,000 files. Reading it alone takes git longer than a whole hook does. */
export const LARGE_INDEX_BYTES = 8 * MIB;
/** The timeout of each git call that learning makes. An agent is waiting meanwhile. */
export const LEARNING_GIT_TIMEOUT_MS = 700;
/** An agent is asked why its patch works if that took `tries` failing runs, or two runs and `ms`. */
export const WORTH_EXPLAINING = { tries: 3, ms: 10 * MINUTE };

/**
 * After this many other commands since a failure, the agent is taken to have moved on, and no further command
 * is compared with the failed one.
 */
export const COMMANDS_COMPARED_MAX = 8;
