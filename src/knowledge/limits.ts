import { MIB } from "../core/limits.ts";
import { DAY, MINUTE, SECOND } from "../core/time/duration.ts";

/** The longest post, summary or reason. */
export const NOTE_CHARS_MAX = 4000;

export const CONNECT_WAIT_MS = 3 * SECOND;
export const QUERY_WAIT_MS = 30 * SECOND;
export const MIGRATION_WAIT_MS = 10 * MINUTE;
/** The size of the connection pool: `client` for a daemon or a command, and `service` for the service. */
export const CONNECTIONS_MAX = { client: 2, service: 10 };
/** How long a board's wait for a change is held open. Proxies commonly end a silent request after a minute. */
export const AWAIT_CHANGE_MS = 20 * SECOND;
export const SHARED_TASKS = {
  /** The longest text in a request. */
  textChars: 200_000,
  /** How many log lines a page of changes has, unless one change has more. */
  pageLines: 5000,
  /** How many requests share one transaction. */
  batchRequests: 200,
  /** How old the times at which a board's agents were last seen may get on other boards. */
  rosterAgeMs: MINUTE,
  /** How many tasks are read at a time, with their logs, to be erased or moved. */
  batchTasks: 200,
  /** How long the list keeps posts, mail, and the roster of a board whose lease has run out. */
  keptDays: 30,
  /** The lease of a restored holder whose own is not in the backup. */
  unknownLeaseMs: 15 * MINUTE,
};
export const PUSH_EVENTS_MAX = 500;
/** How many recent lookups `stats` measures, and how many of the most repeated failures it lists. */
export const STATS = { lookups: 10_000, offenders: 5 };
/**
 * The time that one use of a fix is assumed to save: `recorded` if its duration is unknown, and at most
 * `max`.
 */
export const SAVED_MS = { recorded: 5 * MINUTE, max: 30 * MINUTE };

/**
 * Limits on reporting that other machines have hit a failure: how long ago it may have been, how many reports
 * a board pulls, how many occurrences of one failure are read, and how many a packet names.
 */
export const ELSEWHERE = { withinMs: 15 * MINUTE, pulled: 200, occurrencesRead: 200, named: 3 };

export const RETENTION_DAYS_DEFAULT = { samples: 7, failures: 90, audit: 365, tasks: 365 };
export const RETENTION_DAYS_MAX = 36_500;
/** The size of one batch of a restore. A larger record is sent on its own. */
export const RESTORE_BATCH = { records: 200, chars: MIB / 2 };
/** The most that the service accepts in a call. The operations take their own limits from these. */
export const REQUEST_LIMITS = {
  nameChars: 1000,
  rows: 10_000,
  trendDays: 366,
  libraryNameChars: 200,
  libraryTags: 30,
  libraryIdCharsMin: 20,
  embeddingDimensions: 16_000,
};

/** The most projects or namespaces that a token or a request may list. */
export const TOKEN_LIMITS_MAX = 100;

export const PLAYBOOKS = {
  files: 200,
  fileBytes: MIB,
  folderDepth: 3,
  /**
   * A hook compiles playbooks up to this size. It leaves larger ones to the daemon, and answers from its
   * cached copy.
   */
  hookCompileBytes: MIB / 4,
  textChars: 2000,
  /** The most items in any one list of a playbook's entry. */
  items: 200,
  /** The most exact matches in one packet. */
  matches: 20,
  components: 3,
};
export const INVESTIGATION = { evidence: 500, findingChars: 300, sourceChars: 300, excerptChars: 4000 };
export const CASES = { listed: 20, perPackage: 200 };

/**
 * How long a failure counts as pre-existing ("not your change") without being seen again, how many such
 * failures a board pulls, and how many of their tests a notice names.
 */
export const PREEXISTING = { keptMs: 30 * DAY, pulled: 500, named: 3 };

/** A fix with at least this many failure votes, and less trust than this, is no longer offered. */
export const FAILING_FIX = { failures: 3, trust: 0.35 };

export const SHOWN_OCCURRENCES_MAX = 10;
/** How many failures or fixes are fingerprinted again in one transaction. */
export const UPGRADE_ROWS_MAX = 200;
export const FLAKY_FAILURES_PULLED_MAX = 500;
/** How many rows one transaction of retention deletes from one table. */
export const PRUNE_ROWS_MAX = 2000;
