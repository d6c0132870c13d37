import { MIB } from "../core/limits.ts";
import { DAY, HOUR } from "../core/time/duration.ts";
import { REQUEST_LIMITS } from "../knowledge/limits.ts";

export const FIX_CHARS_MAX = 10_000;
export const EVENT_ID_CHARS_MAX = 500;
export const EVENT_VERSIONS_MAX = 50;
export const VERSION_CHARS_MAX = 100;
export const EVENTS_PER_RECORD_MAX = 100_000;
export const LIST_ROWS_DEFAULT = 50;
export const LIST_ROWS_MAX = REQUEST_LIMITS.rows;
export const LIST_OFFSET_MAX = 10_000_000;

export const NOTICES_KEPT_MAX = 1000;
/**
 * The number of events written in one transaction on the board, so that a large batch does not block other
 * writers for long.
 */
export const BOARD_BATCH_EVENTS_MAX = 1000;

/** An episode is dropped when its agent has not hit the failure for this long. */
export const EPISODE_IDLE_MS_MAX = 6 * HOUR;
export const EPISODES_PER_AGENT_MAX = 8;
/**
 * Limits on a learned change. With more than `files` files or `lines` changed lines it is too large to be one
 * fix. Lock files and generated files do not count towards those two.
 */
export const CHANGE = {
  files: 10,
  lines: 200,
  filesListed: 100,
  diffChars: 8000,
  commands: 8,
  commandChars: 300,
};
/**
 * Limits on a baseline: how many uncommitted files git may list, how many get their state saved, how many are
 * read, and how many bytes are read from each and in all.
 */
export const BASELINE = {
  filesListed: 20_000,
  files: 2000,
  filesRead: 100,
  fileBytes: 256 * 1024,
  totalBytes: MIB,
};
export const SKIPS_KEPT_MS = 7 * DAY;
/** An observed fix that no other agent has needed in this time expires. */
export const QUIET_FIX_MS = 30 * DAY;
export const TREND_DAYS = { usual: 30, max: REQUEST_LIMITS.trendDays };
export const UNFIXED_SHOWN_MAX = 20;

export const BRIEF = {
  chars: 500,
  errorChars: 70,
  fixChars: 120,
  /**
   * To be in the brief, a cause must have been hit by `sessions` sessions, and fixed by `fixedSessions` of them.
   */
  sessions: 3,
  fixedSessions: 2,
  /** A cause's weight rises by one for each session that hits it, and halves over this many sessions. */
  halfLifeSessions: 30,
  weightMin: 2,
  /**
   * The brief has at most this many lint rules. There are many, and each is cheap to fix, so only the
   * commonest is worth every agent's attention.
   */
  rules: 1,
  /** The brief's lines are chosen among this many causes with the highest weights. */
  candidates: 100,
  /**
   * A cause leaves the brief when nobody has hit it for this long. Its weight does not decay while it is in
   * the brief, so only time can remove it.
   */
  keptMs: 180 * DAY,
};
