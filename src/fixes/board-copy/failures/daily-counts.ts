// Counts how often a failure recurs on this board. The table `meetings` has one row for each failure, agent
// and day, so an agent's reruns within a day count once.
import type { Board } from "../../../../coord/board.ts";
import { DAY } from "../../../core/time/duration.ts";

export function countOccurrence(board: Board, agentName: string, fingerprint: string, atMs: number): void {
  const sql = "INSERT INTO meetings VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET at = max(at, excluded.at)";
  board.run(sql, fingerprint, agentName, Math.floor(atMs / DAY), atMs);
}

/** When any of these failures occurred: one time for each agent and day. */
export function occurrenceTimes(board: Board, fingerprints: readonly string[]): number[] {
  const sql = `SELECT max(at) AS at FROM meetings WHERE fingerprint IN (SELECT value FROM json_each(?))
    GROUP BY agent, day`;
  return board.all<{ at: number }>(sql, JSON.stringify(fingerprints)).map(({ at }) => at);
}

/** The failures that occurred at least this often, the most frequent first. */
export function recurringFailures(board: Board, atLeast: number): { fingerprint: string; times: number }[] {
  return board.all(
    `SELECT fingerprint, count(*) AS times FROM meetings WHERE fingerprint IN (SELECT fingerprint FROM failures)
     GROUP BY fingerprint HAVING times >= ? ORDER BY times DESC, max(at) DESC`,
    atLeast,
  );
}
