import { MIB } from "../core/limits.ts";
import { DAY, HOUR } from "../core/time/duration.ts";

export const FIX_CHARS_MAX = 10_000;
export const EVENT_ID_CHARS_MAX = 500;
export const EVENT_VERSIONS_MAX = 50;
export const VERSION_CHARS_MAX = 100;
export const EVENTS_PER_RECORD_MAX = 100_000;
export const LIST_ROWS_DEFAULT = 50;
export const LIST_ROWS_MAX = 10_000;
export const LIST_OFFSET_MAX = 10_000_000;

export const NOTICES_KEPT_MAX = 1000;
/** Events per transaction on the board, so that a large batch keeps no other writer waiting long. */
export const BOARD_BATCH_EVENTS_MAX = 1000;

/** A failure that its agent has not met for this long is no longer being worked on. */
export const EPISODE_IDLE_MS_MAX = 6 * HOUR;
export const EPISODES_PER_AGENT_MAX = 8;
/** A change past the first two is too large to be one fix. Lock files and generated ones do not count. */
export const CHANGE = {
  files: 10,
  lines: 200,
  filesListed: 100,
  diffChars: 8000,
  commands: 8,
  commandChars: 300,
};
/** Of a worktree's uncommitted files: how many are looked at, how many are watched, and how much of their text is read. */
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
export const TREND_DAYS = { usual: 30, max: 366 };
export const UNFIXED_SHOWN_MAX = 20;

export const BRIEF = {
  chars: 500,
  errorChars: 70,
  remedyChars: 120,
  /** A cause needs this many sessions that met it, and this many that got past it. */
  sessions: 3,
  remedies: 2,
  /** Its weight is one for each session, and halves as this many go by. */
  halfLifeSessions: 30,
  weightMin: 2,
  /** Lint rules are many, and each is cheap to mend, so only the commonest is worth every agent's attention. */
  rules: 1,
  /** The heaviest causes, among which its lines are sought. */
  candidates: 100,
  /** Agents that were told no longer meet a cause, so only time shows that it has gone. */
  keptMs: 180 * DAY,
};
