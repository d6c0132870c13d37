// The board's copy of the pre-existing failures: those that happen without any agent's own changes.
import type { Board } from "../../../../coord/board.ts";
import { PREEXISTING } from "../../../knowledge/limits.ts";
import type { PreexistingFailure } from "../../../knowledge/model/failures.ts";

/** SQL for a record that still applies. An empty list of keys means that the failure has ended. */
const STILL_APPLIES = "keys != '[]' AND at > :oldestMs";

const oldestMs = (board: Board): number => board.runtime.clock.now().wallMs - PREEXISTING.keptMs;

/** The newest record of each failure wins, whether it comes from this board or from the knowledge base. */
export function storePreexisting(
  board: Board,
  failures: readonly (PreexistingFailure & { agent?: string })[],
): void {
  for (const { fingerprint, keys, commit = null, at, agent = null } of failures) {
    board.run(
      `INSERT INTO preexisting VALUES (:fingerprint, :keys, :commit, :atMs, :agent)
       ON CONFLICT DO UPDATE SET keys = :keys, commit_id = :commit, at = :atMs, agent = :agent
       WHERE at < :atMs OR (at = :atMs AND :agent IS NOT NULL)`,
      { fingerprint, keys: JSON.stringify(keys), commit, atMs: Date.parse(at), agent },
    );
  }
}

export function isPreexisting(board: Board, fingerprint: string): boolean {
  const sql = `SELECT 1 FROM preexisting WHERE fingerprint = :fingerprint AND ${STILL_APPLIES}`;
  return board.all(sql, { fingerprint, oldestMs: oldestMs(board) }).length > 0;
}

/** The pre-existing failures that have any of these causes, with one row for each matching cause. */
export function preexistingWith(
  board: Board,
  keys: readonly string[],
): { fingerprint: string; key: string; commit: string | null; agent: string | null }[] {
  return board.all(
    `SELECT fingerprint, value AS key, commit_id AS "commit", agent FROM preexisting, json_each(keys)
     WHERE ${STILL_APPLIES} AND value IN (SELECT value FROM json_each(:keys))`,
    { keys: JSON.stringify(keys), oldestMs: oldestMs(board) },
  );
}

/**
 * The pre-existing failures that a pass of this command may end: those whose tool appears in the command
 * line.
 */
export function preexistingUnder(board: Board, command: string): string[] {
  const sql = `SELECT fingerprint FROM preexisting CROSS JOIN failures USING (fingerprint)
    WHERE ${STILL_APPLIES} AND instr(:command, sighting ->> '$.failure.tool')`;
  return board
    .all<{ fingerprint: string }>(sql, { command, oldestMs: oldestMs(board) })
    .map(({ fingerprint }) => fingerprint);
}
