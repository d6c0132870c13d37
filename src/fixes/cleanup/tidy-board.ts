// Deletes old rows from the board, so that it stays bounded. Tasks, their logs, and fixes that are unsent or
// in use are never deleted. docs/data-model.md has every table. Three have old names: `told` is the notices
// that each agent has been shown, `encounters` each agent's latest occurrence of a failure, and `meetings`
// the days on which it occurred.
import type { Board } from "../../../coord/board.ts";
import { defineFact } from "../../../coord/facts.ts";
import { pruneOutbox } from "../../../coord/outbox.ts";
import { DAY, isoTime } from "../../core/time/duration.ts";
import { type CleanUpSchedule, checkSchedule } from "../../core/time/routine.ts";
import { PREEXISTING, RETENTION_DAYS_DEFAULT } from "../../knowledge/limits.ts";
import { syncState } from "../../knowledge/sync-state.ts";
import { BRIEF, EPISODE_IDLE_MS_MAX } from "../limits.ts";
import { BOARD_KEPT, DAILY_COUNTS_KEPT } from "./limits.ts";

/** When the board was last tidied. A fact is one value that the board stores under a name. */
const scheduleFact = defineFact<CleanUpSchedule>("tidied");

const beyondNewest = (table: string, order: string, where = "true", rows = BOARD_KEPT.rows): string =>
  `rowid IN (SELECT rowid FROM ${table} WHERE ${where} ORDER BY ${order} DESC LIMIT -1 OFFSET ${rows})`;

/** An agent of another board may be known only from an old log line, so its time says little while it posts. */
const LONG_GONE = `SELECT id FROM agents WHERE seen_at < :agentMs
  AND NOT (remote IS NOT NULL AND id IN (SELECT agent_id FROM posts))`;
/** The tables whose rows go with an agent that has long been gone. */
const WITH_AGENT = [
  "sessions",
  "calls",
  "edits",
  "todos",
  "cleared_sessions",
  "votes",
  "told",
  "encounters",
  "episodes",
  "unproven_fixes",
  "cause_sessions",
  "session_numbers",
  "background_commands",
  "notices",
  "posts",
];

const STEPS = [
  `DELETE FROM posts WHERE at < :messageMs OR ${beyondNewest("posts", "id")}`,
  `DELETE FROM messages WHERE read_at < :messageMs OR ${beyondNewest("messages", "id", "read_at IS NOT NULL")}`,
  "DELETE FROM notices WHERE at < :messageMs",
  "DELETE FROM history WHERE at < :messageMs",
  "DELETE FROM told WHERE at < :messageMs",
  "DELETE FROM calls WHERE at < :episodeMs",
  "DELETE FROM episodes WHERE failed_at < :episodeMs",

  "DELETE FROM background_commands WHERE at < :messageMs",
  // Muted failures are kept, since their text is needed to move the mute when the fingerprint rules change.
  `DELETE FROM failures WHERE (seen_at < :failureMs OR ${beyondNewest("failures", "seen_at")})
     AND fingerprint NOT IN (SELECT fingerprint FROM muted)`,
  "DELETE FROM preexisting WHERE at < :preexistingMs",
  "DELETE FROM unproven_fixes WHERE at < :failureMs",
  "DELETE FROM causes WHERE met_at < :causeMs OR (sessions = 1 AND fingerprint NOT IN (SELECT fingerprint FROM failures))",
  "DELETE FROM cause_sessions WHERE key NOT IN (SELECT key FROM causes)",
  "DELETE FROM encounters WHERE at < :failureMs OR fingerprint NOT IN (SELECT fingerprint FROM failures)",
  `DELETE FROM meetings WHERE at < :dailyCountMs OR ${beyondNewest("meetings", "at", "true", DAILY_COUNTS_KEPT.rows)}`,
  "DELETE FROM retries WHERE passed = 0 AND fingerprint NOT IN (SELECT fingerprint FROM failures)",
  "DELETE FROM fixes WHERE fix ->> 'quietUntil' < :now AND NOT (fix ->> 'approved' OR fix ->> 'rejected')",
  "DELETE FROM votes WHERE version_id NOT IN (SELECT fix ->> 'versionId' FROM fixes)",
  // These unsent events are so old that the knowledge base would prune them on arrival.
  "DELETE FROM outbox WHERE sent_at IS NULL AND kind IN ('failure', 'retry', 'preexisting') AND queued_at < :failureMs",

  ...WITH_AGENT.map((table) => `DELETE FROM ${table} WHERE agent_id IN (${LONG_GONE})`),
  `DELETE FROM messages WHERE at < :agentMs AND recipient_id IN (${LONG_GONE})`,
  `DELETE FROM agents WHERE id IN (${LONG_GONE}) AND id NOT IN (
     SELECT agent_id FROM task_log WHERE agent_id IS NOT NULL UNION SELECT holder_id FROM tasks WHERE holder_id IS NOT NULL
     UNION SELECT parent_id FROM agents WHERE parent_id IS NOT NULL
     UNION SELECT agent_id FROM reservations UNION SELECT recipient_id FROM messages
   )`,
];

export function tidyBoardIfDue(board: Board): void {
  const schedule = scheduleFact.read(board);
  const verdict = checkSchedule(schedule, board.runtime.clock.now().wallMs);
  if (verdict === "due") tidyBoard(board);
  else if (JSON.stringify(verdict) !== JSON.stringify(schedule)) scheduleFact.write(board, verdict);
}

/** Returns the number of deleted rows. With `isTrial` it only counts, and rolls back. */
export function tidyBoard(board: Board, { isTrial = false } = {}): number {
  const { failures } = syncState.read(board)?.retention ?? RETENTION_DAYS_DEFAULT;
  return board.attempt(({ wallMs }) => {
    const bounds = {
      now: isoTime(wallMs),
      dailyCountMs: wallMs - DAILY_COUNTS_KEPT.ms,
      preexistingMs: wallMs - PREEXISTING.keptMs,
      causeMs: wallMs - BRIEF.keptMs,
      messageMs: wallMs - BOARD_KEPT.messageMs,
      agentMs: wallMs - BOARD_KEPT.agentMs,
      episodeMs: wallMs - EPISODE_IDLE_MS_MAX,
      failureMs: wallMs - failures * DAY,
    };
    const rows = STEPS.reduce(
      (sum, step) => sum + board.run(step, bounds),
      pruneOutbox(board, wallMs, bounds.messageMs),
    );
    scheduleFact.write(board, { doneAtMs: wallMs });
    return { kind: isTrial ? "trial" : "ok", rows };
  }).rows;
}
