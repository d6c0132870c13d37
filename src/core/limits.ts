// Every bound on input, waiting and output. The failure pipeline keeps its own in src/fingerprint/limits.ts.
import { DAY, HOUR, MINUTE, SECOND } from "./time/duration.ts";

const MIB = 1024 * 1024;

export const AGENT_NAME_CHARS_MAX = 64;
export const PROJECT_NAME_CHARS_MAX = 300;
export const TITLE_CHARS_MAX = 300;
/** A post, a summary or a reason. */
export const NOTE_CHARS_MAX = 4000;
export const FIX_CHARS_MAX = 10_000;
/** A longer command is cut, after redaction, and not refused. */
export const COMMAND_CHARS_MAX = 2000;
/** Of a command that a hook is told, such as one with a whole file in it. */
export const COMMAND_READ_CHARS_MAX = 32_000;
export const EVENT_ID_CHARS_MAX = 500;
export const EVENT_VERSIONS_MAX = 50;
export const VERSION_CHARS_MAX = 100;
export const EVENTS_PER_RECORD_MAX = 100_000;
/** A file, or standard input. */
export const INPUT_BYTES_MAX = 128 * MIB;
export const PAYLOAD_BYTES_MAX = 32 * MIB;
export const CONFIG_BYTES_MAX = MIB;
/** Of a host's settings, in which some keep their history too. */
export const HOST_FILE_BYTES_MAX = 64 * MIB;
export const LIST_ROWS_DEFAULT = 50;
export const LIST_ROWS_MAX = 10_000;
export const LIST_OFFSET_MAX = 10_000_000;
export const SHOWN_OCCURRENCES_MAX = 10;

/** What a notice may take of an agent's context. */
export const NOTICE_CHARS_MAX = 1500;
export const GREETING_CHARS_MAX = 1000;
export const NOTICE_FIXES_MAX = 2;
/** After this long an agent may have lost a notice from its context, and hears it again. */
export const NOTICE_REMEMBERED_MS = 30 * MINUTE;

export const NOTICES_KEPT_MAX = 1000;
export const NOTICES_SHOWN_DEFAULT = 20;
/** Of an MCP tool. A longer one is cut at a line, and says so. */
export const ANSWER_CHARS_MAX = 8000;

export const BOARD_WAIT_MS = 10 * SECOND;
/** That many times over while other writers get through, as when a hundred start at once. */
export const BOARD_WAIT_TURNS = 12;
/** Even past its deadline a hook waits this long for the lock, as a busy machine may have started it late. */
export const BOARD_WAIT_MS_MIN = 250;
export const PAYLOAD_WAIT_MS = SECOND;
/** Both of a hook's deadlines together stay below the time after which a host ends it. */
export const HOOK_DEADLINE_MS_MAX = 4 * SECOND;
/** Events per transaction on the board, so that a large batch keeps no other writer waiting long. */
export const BOARD_BATCH_EVENTS_MAX = 1000;

export const CONNECT_WAIT_MS = 3 * SECOND;
export const QUERY_WAIT_MS = 30 * SECOND;
export const MIGRATION_WAIT_MS = 10 * MINUTE;
/** Of a call that failed for a passing reason. The pause doubles each time. */
export const RETRY = { attempts: 3, firstPauseMs: 100 };
/** A daemon or a command holds the first, and a service the second. */
export const CONNECTIONS_MAX = { client: 2, service: 10 };
export const PUSH_EVENTS_MAX = 500;
export const PULL_FIXES_MAX = 500;
/** A copy of fixes older than this wakes the daemon. */
export const PULL_FRESH_MS = 5 * MINUTE;

/** The embedded database's first start takes about five seconds, and far longer on a busy machine. */
export const DAEMON_START_WAIT_MS = 2 * MINUTE;
export const DAEMON_STOP_WAIT_MS = 20 * SECOND;
export const DAEMON_RETRY_MS = { first: SECOND, max: MINUTE };
/** Long enough that a wrong password does not make every hook start a process. */
export const DAEMON_LOCKED_OUT_MS = 5 * SECOND;
/** The log, and the one before it, each stay under about this size. */
export const LOG_BYTES_MAX = MIB;

export const DESCRIPTION_CHARS_MAX = 20_000;
export const ISSUE_CHARS_MAX = 500;
export const PREREQUISITES_MAX = 100;
export const PLAN_TASKS_MAX = 10_000;
export const PROJECT_FILE_BYTES_MAX = 4 * MIB;
/** How much of the past a new holder is shown. `task show` has the whole log. */
export const HANDOVER = { logLines: 20, posts: 5 };
/** Prerequisites that `claim --next` looks for in HEAD, and of those the ones it tries as squashed. */
export const PREREQUISITE_CHECKS = { commits: 200, squashes: 10 };
/** Of a finished task, kept so that the commit which later takes them in can be found. */
export const UNCOMMITTED_PATHS_MAX = 20;
export const PATHS_PER_CALL_MAX = 200;
export const PATH_CHARS_MAX = 500;
export const BRACE_ALTERNATIVES_MAX = 64;
export const INBOX_MESSAGES_DEFAULT = 50;
export const INBOX_WAIT_MS_MAX = DAY;
export const FEED_POSTS_MAX = 20;
/** Behind the watcher, which can miss a change. */
export const BOARD_POLL_MS = SECOND;

export const GIT_WAIT_MS = MINUTE;
/** A snapshot leaves out a larger file, and all untracked ones when there are more. */
export const SNAPSHOT = { fileBytes: 20 * MIB, untrackedFiles: 10_000 };
/**
 * The daemon looks for edits every `intervalMs`. Where looking would take over `share` of its time, it does so less
 * often, down to every `intervalMsMax`. It never pauses for less than twice as long as a look takes.
 */
export const RADAR_LOOK = { intervalMs: 2 * SECOND, share: 0.1, intervalMsMax: 5 * SECOND };
/** A worktree is compared once it has rested for `restMs`, or after `waitMsMax` if it never does. */
export const RADAR_SETTLING = { restMs: 1.5 * SECOND, waitMsMax: 4 * SECOND };
export const CONFLICT_REMEMBERED_MS = 30 * MINUTE;
/** Of the paths, and of the agents, in one message. */
export const CONFLICTS_NAMED_MAX = 5;

export const APPROXIMATE_MATCHES_MAX = 3;
export const SEARCH_MATCHES_MAX = 100;
export const SEARCH_CHARS_MAX = 20_000;
/** With the knowledge base away there is no index, so only the board's latest fixes are compared. */
export const OFFLINE_FIXES_SEARCHED_MAX = 2000;
/** Failures or fixes that are fingerprinted again in one transaction. */
export const UPGRADE_ROWS_MAX = 200;
export const EXPLAINED_TEXT_CHARS_MAX = 20_000;
export const REDACT_PATTERN_CHARS_MAX = 500;
/** After this long without a line, a log's last entry is taken to be complete. */
export const TAIL_QUIET_MS = SECOND;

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
export const DEAD_ENDS = { kept: 3, diffChars: 600 };
/** Of a worktree's uncommitted files: how many are looked at, how many are watched, and how much of their text is read. */
export const BASELINE = {
  filesListed: 20_000,
  files: 2000,
  filesRead: 100,
  fileBytes: 256 * 1024,
  totalBytes: MIB,
};
/** A repository whose changes git could not list in time is not asked again for this long. */
export const TOO_LARGE_REMEMBERED_MS = 30 * MINUTE;
export const SKIPS_KEPT_MS = 7 * DAY;
/** For each call of git while an agent waits. */
export const WATCH_GIT_WAIT_MS = 700;
/** A fix that took this many failing runs, or this long and a second run, is worth asking the reason for. */
export const HARD_WON = { tries: 3, ms: 10 * MINUTE };
/** An observed fix that no other agent has needed in this time expires. */
export const QUIET_FIX_MS = 30 * DAY;
/** A fix with this many failures and less trust than this is no longer offered. */
export const RETIRED = { failures: 3, trust: 0.35 };
export const FLAKY_FAILURES_PULLED_MAX = 500;
export const TREND_DAYS = { usual: 30, max: 366 };
export const STATS = { lookups: 10_000, offenders: 5 };
export const SAVED_MS = { recorded: 5 * MINUTE, max: 30 * MINUTE };
/** Of a transcript or a backup. */
export const LINE_CHARS_MAX = 32 * MIB;

/** How long ago another machine may have met a failure for that to be told, and how much of it. */
export const ELSEWHERE = { withinMs: 15 * MINUTE, pulled: 200, sightingsRead: 200, named: 3 };
export const UNFIXED_SHOWN_MAX = 20;
export const MACHINE_NAME_CHARS_MAX = 64;

export const RETENTION_DAYS_DEFAULT = { samples: 7, failures: 90, audit: 365 };
export const RETENTION_DAYS_MAX = 36_500;
/** Rows that one transaction of retention takes from one table. */
export const PRUNE_ROWS_MAX = 2000;
/** Retention runs this often. After a longer gap, which may be a wrong clock, it waits one period more. */
export const ROUTINE = { periodMs: DAY, doubtfulGapMs: 7 * DAY };
/** What a board keeps of its past. */
export const BOARD_KEPT = { talkMs: 30 * DAY, agentMs: 90 * DAY, rows: 10_000 };

export const BACKUP = { occurrencesPerRecord: 200, eventsPerRecord: 1000, recordsPerPage: 100 };
/** What a restore sends at once. A larger record goes alone. */
export const RESTORE_BATCH = { records: 200, chars: MIB / 2 };

export const SERVICE = {
  port: 7433,
  operationBytes: 4 * MIB,
  syncBytes: 32 * MIB,
  requestsPerMinute: 1200,
  refusedLoginsPerMinute: 30,
  receiveMs: MINUTE,
  shutdownMs: 10 * SECOND,
};
/** Ages and staleness change with time alone, and a busy board changes faster than anybody reads. */
export const WATCH = { tickMs: SECOND, pauseMs: 100 };
export const PAGE = { rows: 25, timelineEntries: 10, messages: 20, matches: 50, pauseMs: 250 };
export const TOKEN_LIMITS_MAX = 100;

/** For each of the two folders. */
export const PITFALLS = { files: 5000, fileBytes: MIB, folderDepth: 3 };
/** The latest files, which a hook looks at even while their folder is unchanged. */
export const PITFALLS_IN_HAND = 10;
export const PITFALL_SECTION_CHARS_MAX = 20_000;
export const PITFALL_TITLE_CHARS_MAX = 160;
export const RULE_CHARS_MAX = 300;
export const VERSION_RANGES_MAX = 20;
/** Of a notice that also has a fix. */
export const PITFALL_NOTICE_CHARS_MAX = 600;
/** Those that share the most words with a search are scored. */
export const PITFALLS_SCORED_MAX = 100;
export const GAPS_SHOWN_MAX = 20;
export const MEETINGS_KEPT = { ms: 730 * DAY, rows: 100_000 };
/** Hits of one imported entry that become occurrences. */
export const IMPORTED_HITS_MAX = 100;
export const LOCK_FILE_BYTES_MAX = 32 * MIB;
/** Some file systems keep times this coarsely, so a change this soon after a look may not show. */
export const FILE_TIME_GRAIN_MS = 2 * SECOND;

export const LIBRARY = {
  files: 100_000,
  fileBytes: 16 * MIB,
  folderDepth: 6,
  /** A longer section is indexed, and returned, in parts. */
  sectionChars: 1200,
  /** Of a section, a namespace, a tag or a category. */
  nameChars: 200,
  tags: 30,
  idCharsMin: 20,
  /** What is sent to the index at once. A larger document goes alone. */
  batchChars: MIB / 4,
  droppedAtOnce: 200,
  /** A search leaves a larger catalogue to the daemon, if that is following the folder. */
  checkedCatalogueBytes: MIB / 2,
  /** For another process that is indexing the same folder. */
  lockWaitMs: { search: 3 * SECOND, command: 10 * MINUTE },
  /** The daemon lets a burst of edits end. */
  settleMs: 200,
  /** This many negative verdicts in a row halve a section's score. */
  doubtsToLower: 3,
};
/** Of what an agent or a person writes into one section of a card. */
export const CARD_SECTION_CHARS_MAX = 10_000;
export const TRACE = { messageChars: 8000, readChars: 200_000, stagedCharsMin: 80 };
export const TOPIC = { statementsPerCard: 4, statementsCompared: 200, statementChars: 400, conflictSides: 4 };
export const EVAL_CASES_MAX = 10_000;

export const MODEL_NAME_CHARS_MAX = 200;
/** pgvector's own limit. */
export const EMBEDDING_DIMENSIONS_MAX = 16_000;
/**
 * OpenAI takes 8,192 tokens an input, and 2,048 inputs or 300,000 tokens a request. No character is more
 * than three tokens, so these stay below all three without counting.
 */
export const EMBEDDING_BATCH = { inputs: 48, inputChars: 2000 };
export const PROVIDER = {
  answerBytes: 64 * MIB,
  /** Of a source, for the model that writes its card. */
  sourceChars: 24_000,
  imageBytes: 20 * MIB,
  judged: 8,
};
export const ASK_EVIDENCE_DEFAULT = 6;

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
export const SCOPE = { names: 30, valueChars: 300 };
export const INVESTIGATION = { evidence: 500, findingChars: 300, sourceChars: 300, excerptChars: 4000 };
export const CASES = { listed: 20, perPackage: 200 };

/** How long "not your change" holds without being seen again, and how many such failures a board pulls. */
export const PREEXISTING = { keptMs: 30 * DAY, pulled: 500, named: 3 };

/** An agent that has run this many commands since a failure, and not that one, has moved on from it. */
export const COMMANDS_WATCHED = 8;
/** Nor is it said to be working on a failure that it has not met for this long. */
export const WORKED_ON_MS_MAX = 30 * MINUTE;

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

export const BACKGROUND_COMMANDS_PER_AGENT_MAX = 20;

/** Fixes for one failure that are held against the reader's worktree. */
export const FIXES_WEIGHED_MAX = 20;

/** How many worktrees of one session hear its events, and how long the list of them outlasts a killed host. */
export const VISITED = { worktrees: 12, keptMs: 7 * DAY };
