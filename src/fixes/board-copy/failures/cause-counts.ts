// How many sessions have met each cause, and how lately. The brief is chosen by that.

import type { Agent } from "../../../../coord/agents/agent.ts";
import { sessionOf } from "../../../../coord/agents/agent.ts";
import type { Board } from "../../../../coord/board.ts";
import { keysOf } from "../../../fingerprint/causes/keys.ts";
import type { Failure } from "../../../fingerprint/types.ts";
import type { Fix } from "../../../knowledge/knowledge.ts";
import { BRIEF } from "../../limits.ts";

export interface CountedCause {
  key: string;
  /** The latest failure that had it. */
  fingerprint: string;
  sessions: number;
  weight: number;
}

const SESSION_NOW = "coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'session_numbers'), 0)";
const WEIGHT_NOW = `weight * pow(0.5, (${SESSION_NOW} - weighed_in) / ${BRIEF.halfLifeSessions}.0)`;

export function countCauses(
  board: Board,
  agent: Agent,
  { fingerprint, causes }: Failure,
  atMs: number,
): void {
  const fresh = board.all<{ key: string }>(
    "INSERT OR IGNORE INTO cause_sessions SELECT ?, value FROM json_each(?) RETURNING key",
    sessionOf(agent),
    JSON.stringify(keysOf(causes)),
  );
  if (fresh.length === 0) return;
  board.run(
    `INSERT INTO causes SELECT value ->> 'key', :fingerprint, 1, 1, ${SESSION_NOW}, :atMs FROM json_each(:fresh) WHERE true
     ON CONFLICT DO UPDATE SET fingerprint = :fingerprint, sessions = sessions + 1, weight = ${WEIGHT_NOW} + 1,
       weighed_in = excluded.weighed_in, met_at = max(met_at, :atMs)`,
    { fresh: JSON.stringify(fresh), fingerprint, atMs },
  );
}

/** A board hears of other machines' sessions only by the votes on a fix, so it counts at least those. */
export function countVoters(board: Board, { sighting: { failure }, successes, failures }: Fix): void {
  if (successes + failures === 0) return;
  board.run(
    `INSERT INTO causes SELECT value, :fingerprint, :sessions, :sessions, ${SESSION_NOW}, :atMs FROM json_each(:keys) WHERE true
     ON CONFLICT DO UPDATE SET sessions = :sessions, weight = ${WEIGHT_NOW} + :sessions - sessions,
       weighed_in = excluded.weighed_in, met_at = :atMs
     WHERE sessions < :sessions`,
    {
      keys: JSON.stringify(keysOf(failure.causes)),
      fingerprint: failure.fingerprint,
      sessions: 1 + successes + failures,
      atMs: board.surroundings.clock.now().wallMs,
    },
  );
}

/** The heaviest first. */
export function recurringCauses(board: Board, sessionsMin: number, limit: number): CountedCause[] {
  return board.all(
    `SELECT key, fingerprint, sessions, ${WEIGHT_NOW} AS weight FROM causes WHERE sessions >= ? AND met_at > ?
     ORDER BY 4 DESC, key LIMIT ?`,
    sessionsMin,
    board.surroundings.clock.now().wallMs - BRIEF.keptMs,
    limit,
  );
}

/**
 * Every cause grows one session older, but for those that the session is told of. It has no chance to meet
 * these, and they would otherwise drop out of the brief, be met again and come back, over and over.
 */
export function countSession(board: Board, agent: Agent, toldKeys: readonly string[]): void {
  if (agent.parentId !== null || board.get("SELECT 1 FROM session_numbers WHERE agent_id = ?", agent.id))
    return;
  board.run("INSERT INTO session_numbers (agent_id) VALUES (?)", agent.id);
  const sql = "UPDATE causes SET weighed_in = weighed_in + 1 WHERE key IN (SELECT value FROM json_each(?))";
  board.run(sql, JSON.stringify(toldKeys));
}
