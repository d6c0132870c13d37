// How often a failure comes back on this board.
import type { Board } from "../../../../coord/board.ts";
import { DAY } from "../../../core/time/duration.ts";

export function countOccurrence(board: Board, agentName: string, fingerprint: string, atMs: number): void {
  const sql = "INSERT INTO meetings VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET at = max(at, excluded.at)";
  board.run(sql, fingerprint, agentName, Math.floor(atMs / DAY), atMs);
}

/** With any of these failures. */
export function occurrenceTimes(board: Board, fingerprints: readonly string[]): number[] {
  const sql = `SELECT max(at) AS at FROM meetings WHERE fingerprint IN (SELECT value FROM json_each(?))
    GROUP BY agent, day`;
  return board.all<{ at: number }>(sql, JSON.stringify(fingerprints)).map(({ at }) => at);
}

/** The most frequent first. */
export function recurringFailures(board: Board, atLeast: number): { fingerprint: string; times: number }[] {
  return board.all(
    `SELECT fingerprint, count(*) AS times FROM meetings WHERE fingerprint IN (SELECT fingerprint FROM failures)
     GROUP BY fingerprint HAVING times >= ? ORDER BY times DESC, max(at) DESC`,
    atLeast,
  );
}
