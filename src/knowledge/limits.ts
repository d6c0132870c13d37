import { MIB } from "../core/limits.ts";
import { DAY, MINUTE, SECOND } from "../core/time/duration.ts";

/** A post, a summary or a reason. */
export const NOTE_CHARS_MAX = 4000;

export const CONNECT_WAIT_MS = 3 * SECOND;
export const QUERY_WAIT_MS = 30 * SECOND;
export const MIGRATION_WAIT_MS = 10 * MINUTE;
/** A daemon or a command holds the first, and a service the second. */
export const CONNECTIONS_MAX = { client: 2, service: 10 };
export const PUSH_EVENTS_MAX = 500;
export const STATS = { lookups: 10_000, offenders: 5 };
export const SAVED_MS = { recorded: 5 * MINUTE, max: 30 * MINUTE };

/** How long ago another machine may have met a failure for that to be told, and how much of it. */
export const ELSEWHERE = { withinMs: 15 * MINUTE, pulled: 200, occurrencesRead: 200, named: 3 };

export const RETENTION_DAYS_DEFAULT = { samples: 7, failures: 90, audit: 365 };
export const RETENTION_DAYS_MAX = 36_500;
/** What a restore sends at once. A larger record goes alone. */
export const RESTORE_BATCH = { records: 200, chars: MIB / 2 };
/** The most that the service accepts in a call. A client's own limits must stay within these. */
export const REQUEST_LIMITS = {
  nameChars: 1000,
  rows: 10_000,
  trendDays: 366,
  libraryNameChars: 200,
  libraryTags: 30,
  libraryIdCharsMin: 20,
  embeddingDimensions: 16_000,
};

export const TOKEN_LIMITS_MAX = 100;

export const PLAYBOOKS = {
  files: 200,
  fileBytes: MIB,
  folderDepth: 3,
  /** A hook leaves more than this to the daemon, and answers from the copy that it has. */
  hurriedBytes: MIB / 4,
  textChars: 2000,
  /** Of any one list of an entry. */
  items: 200,
  /** Exact matches in one packet. */
  matches: 20,
  components: 3,
};
export const INVESTIGATION = { evidence: 500, findingChars: 300, sourceChars: 300, excerptChars: 4000 };
export const CASES = { listed: 20, perPackage: 200 };

/** How long "not your change" holds without being seen again, and how many such failures a board pulls. */
export const PREEXISTING = { keptMs: 30 * DAY, pulled: 500, named: 3 };

export const SHOWN_OCCURRENCES_MAX = 10;
/** Failures or fixes that are fingerprinted again in one transaction. */
export const UPGRADE_ROWS_MAX = 200;
export const FLAKY_FAILURES_PULLED_MAX = 500;
/** Rows that one transaction of retention takes from one table. */
export const PRUNE_ROWS_MAX = 2000;
