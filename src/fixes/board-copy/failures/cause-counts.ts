// Counts how many sessions have hit each cause, with a weight that decays as sessions pass. The brief lists
// the causes with the highest weights.

import { type Agent, sessionOf } from "../../../../coord/agents/agent.ts";
import type { Board } from "../../../../coord/board.ts";
import { keysOf } from "../../../fingerprint/causes/keys.ts";
import type { Failure } from "../../../fingerprint/types.ts";
import type { Fix } from "../../../knowledge/model/fixes.ts";
import { BRIEF } from "../../limits.ts";

export interface CountedCause {
  key: string;
  /** The latest failure that had this cause. */
  fingerprint: string;
  sessions: number;
  weight: number;
}

/** SQL for the number of the latest session. Weights decay by sessions, not by time. */
const SESSION_NOW = "coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'session_numbers'), 0)";
const WEIGHT_NOW = `weight * pow(0.5, (${SESSION_NOW} - weighed_in) / ${BRIEF.halfLifeSessions}.0)`;

/** Counts each of the failure's causes once for the agent's session. */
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

/**
 * Raises the counts of a pulled fix's causes to its number of votes plus its author. Votes are all that a
 * board learns of sessions on other machines.
 */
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
      atMs: board.runtime.clock.now().wallMs,
    },
  );
}

/** The causes that at least `sessionsMin` sessions have hit, by descending weight. */
export function recurringCauses(board: Board, sessionsMin: number, limit: number): CountedCause[] {
  return board.all(
    `SELECT key, fingerprint, sessions, ${WEIGHT_NOW} AS weight FROM causes WHERE sessions >= ? AND met_at > ?
     ORDER BY 4 DESC, key LIMIT +?`,
    sessionsMin,
    board.runtime.clock.now().wallMs - BRIEF.keptMs,
    limit,
  );
}

/**
 * Counts a new session, which ages every cause except those in its brief. An agent that was warned of a cause
 * does not hit it. If such causes aged, they would drop out of the brief, be hit again and return, endlessly.
 */
export function countSession(board: Board, agent: Agent, briefKeys: readonly string[]): void {
  if (agent.parentId !== null || board.get("SELECT 1 FROM session_numbers WHERE agent_id = ?", agent.id))
    return;
  board.run("INSERT INTO session_numbers (agent_id) VALUES (?)", agent.id);
  const sql = "UPDATE causes SET weighed_in = weighed_in + 1 WHERE key IN (SELECT value FROM json_each(?))";
  board.run(sql, JSON.stringify(briefKeys));
}
