// After an upgrade, or a downgrade, the board is fingerprinted again, so that its fixes come back at once.

import type { Board } from "../../../../coord/board.ts";
import { defineFact } from "../../../../coord/facts.ts";
import { BoardFault } from "../../../../coord/fault.ts";
import { RULES_VERSION } from "../../../fingerprint/limits.ts";
import type { Occurrence } from "../../../knowledge/events.ts";
import { underPresentRules } from "../../../knowledge/refingerprint.ts";
import { indexCauses } from "../fixes/fix-causes.ts";

const rulesFact = defineFact<number>("fingerprint rules");

export function underCurrentRules(board: Board, occurrence: Occurrence): Occurrence {
  return { ...occurrence, failure: underPresentRules(occurrence.failure, board.surroundings.redact) };
}

/** Call before looking anything up by fingerprint. */
export function applyPresentRules(board: Board): void {
  if (rulesFact.read(board) === RULES_VERSION) return;
  try {
    board.write(() => {
      const moves = [...upgradeFixes(board), ...upgradeFailures(board)];
      followMutes(board, moves);
      rulesFact.write(board, RULES_VERSION);
    });
  } catch (error) {
    // On a board that cannot be written, the fixes whose fingerprint has not changed are still found.
    if (!(error instanceof BoardFault)) throw error;
  }
}

interface Move {
  former: string;
  present: string;
}

function upgradeFixes(board: Board): Move[] {
  const sql = `SELECT id, fingerprint AS former, fix -> 'sighting' AS sighting FROM fixes
    WHERE fix ->> '$.sighting.failure.rulesVersion' != ?`;
  return board
    .all<{ id: string; former: string; sighting: string }>(sql, RULES_VERSION)
    .map(({ id, former, sighting: occurrence }) => {
      const present = underCurrentRules(board, JSON.parse(occurrence) as Occurrence);
      const update =
        "UPDATE fixes SET fingerprint = ?, fix = json_set(fix, '$.sighting', json(?)) WHERE id = ?";
      board.run(update, present.failure.fingerprint, JSON.stringify(present), id);
      indexCauses(board, id, present.failure);
      return { former, present: present.failure.fingerprint };
    });
}

/** A failure that the new rules have split stays muted in all its parts. */
function followMutes(board: Board, moves: readonly Move[]): void {
  const moved = moves.filter(({ former }) => board.get("SELECT 1 FROM muted WHERE fingerprint = ?", former));
  for (const { former } of moved) board.run("DELETE FROM muted WHERE fingerprint = ?", former);
  for (const { present } of moved) board.run("INSERT OR IGNORE INTO muted VALUES (?)", present);
}

/** The old row stays with the new sighting in it, so that an old id still resolves. */
function upgradeFailures(board: Board): Move[] {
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
