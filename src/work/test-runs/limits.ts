import { MIB } from "../../core/limits.ts";

/**
 * The board keeps the last test run of this many worktrees. Those of removed worktrees drop out over time.
 */
export const TEST_RUNS_MAX = 500;
/** A larger index has over about 20,000 files, and `git status` there would keep the agent waiting. */
export const INDEX_BYTES_MAX = 2 * MIB;
/** How many uncommitted files are hashed, and up to what size. Any other is known by its size and time. */
export const HASHED = { files: 200, fileBytes: 256 * 1024 };
