// Fingerprints the board's failures and fixes again when waysign's fingerprint rules have changed, so that
// known fixes are found right after an upgrade or a downgrade, without waiting for a sync.

import type { Board } from "../../../../coord/board.ts";
import { defineFact } from "../../../../coord/facts.ts";
import { BoardFault } from "../../../../coord/sqlite/fault.ts";
import { RULES_VERSION } from "../../../fingerprint/limits.ts";
import type { Occurrence } from "../../../knowledge/model/events.ts";
import type { Fix } from "../../../knowledge/model/fixes.ts";
import { refingerprint } from "../../../knowledge/upgrade/refingerprint.ts";
import { indexCauses } from "../cause-keys.ts";

const rulesFact = defineFact<number>("fingerprint rules");

export function underCurrentRules(board: Board, occurrence: Occurrence): Occurrence {
  return { ...occurrence, failure: refingerprint(occurrence.failure, board.runtime.redact) };
}

/**
 * Brings the board up to the present rules, if it is not already. Call it before any lookup by fingerprint.
 */
export function applyPresentRules(board: Board): void {
  if (rulesFact.read(board) === RULES_VERSION) return;
  try {
    board.write(() => {
      const moves = [...upgradeFixes(board), ...upgradeFailures(board)];
      followMutes(board, moves);
      rulesFact.write(board, RULES_VERSION);
    });
  } catch (error) {
    // If the board cannot be written, the lookup goes on. It still finds the fixes whose fingerprint has not
    // changed.
    if (!(error instanceof BoardFault)) throw error;
  }
}

interface FingerprintMove {
  former: string;
  present: string;
}

function upgradeFixes(board: Board): FingerprintMove[] {
  const sql = `SELECT id, fingerprint AS former, fix AS json FROM fixes
    WHERE fix ->> '$.sighting.failure.rulesVersion' != ?`;
  return board
    .all<{ id: string; former: string; json: string }>(sql, RULES_VERSION)
    .map(({ id, former, json }) => {
      const fix = JSON.parse(json) as Fix;
      const present = underCurrentRules(board, fix.sighting);
      const update =
        "UPDATE fixes SET fingerprint = ?, fix = json_set(fix, '$.sighting', json(?)) WHERE id = ?";
      board.run(update, present.failure.fingerprint, JSON.stringify(present), id);
      indexCauses(board, { ...fix, sighting: present });
      return { former, present: present.failure.fingerprint };
    });
}

/** Moves mutes to the new fingerprints. If the new rules split a muted failure, each part is muted. */
function followMutes(board: Board, moves: readonly FingerprintMove[]): void {
  const moved = moves.filter(({ former }) => board.get("SELECT 1 FROM muted WHERE fingerprint = ?", former));
  for (const { former } of moved) board.run("DELETE FROM muted WHERE fingerprint = ?", former);
  for (const { present } of moved) board.run("INSERT OR IGNORE INTO muted VALUES (?)", present);
}

/**
 * Adds a row under each new fingerprint. The old row stays, with the new analysis in it, so that the old
 * fingerprint can still be looked up.
 */
function upgradeFailures(board: Board): FingerprintMove[] {
  const outdated = board.all<{
    former: string;
    sighting: string;
    seenAtMs: number;
    pending: number;
    recorded: number;
    occurrence: string | null;
  }>(
    `SELECT fingerprint AS former, sighting, seen_at AS seenAtMs, pending, recorded, occurrence FROM failures
     WHERE sighting ->> '$.failure.rulesVersion' != ?`,
    RULES_VERSION,
  );
  const rows = outdated.map((row) => {
    const present = underCurrentRules(board, JSON.parse(row.sighting) as Occurrence);
    return { ...row, present: present.failure.fingerprint, sighting: JSON.stringify(present) };
  });
  for (const row of rows)
    board.run("UPDATE failures SET sighting = :sighting, pending = 0 WHERE fingerprint = :former", row);
  for (const row of rows) {
    board.run(
      `INSERT INTO failures VALUES (:present, :sighting, :seenAtMs, :pending, :recorded, :occurrence)
       ON CONFLICT DO UPDATE SET sighting = :sighting, pending = max(pending, :pending), recorded = max(recorded, :recorded)`,
      row,
    );
    for (const table of ["encounters", "meetings", "retries"])
      board.run(`UPDATE OR REPLACE ${table} SET fingerprint = :present WHERE fingerprint = :former`, row);
  }
  return rows;
}
