// After an upgrade, or a downgrade, the board is fingerprinted again, so that its fixes come back at once.
import type { Board } from "../../coord/board.ts";
import { defineFact } from "../../coord/facts.ts";
import { BoardFault } from "../../coord/fault.ts";
import { RULES_VERSION } from "../failure/limits.ts";
import type { Sighting } from "../knowledge/events.ts";
import { underPresentRules } from "../knowledge/refingerprint.ts";

const rulesFact = defineFact<number>("fingerprint rules");

export function presentSighting(board: Board, sighting: Sighting): Sighting {
  return { ...sighting, failure: underPresentRules(sighting.failure, board.world.redact) };
}

/** Call before looking anything up by fingerprint. */
export function applyPresentRules(board: Board): void {
  if (rulesFact.read(board) === RULES_VERSION) return;
  try {
    board.write(() => {
      upgradeFixes(board);
      upgradeFailures(board);
      rulesFact.write(board, RULES_VERSION);
    });
  } catch (error) {
    // On a board that cannot be written, the fixes whose fingerprint has not changed are still found.
    if (!(error instanceof BoardFault)) throw error;
  }
}

function upgradeFixes(board: Board): void {
  const sql =
    "SELECT id, fix -> 'sighting' AS sighting FROM fixes WHERE fix ->> '$.sighting.failure.rulesVersion' != ?";
  for (const { id, sighting } of board.all<{ id: string; sighting: string }>(sql, RULES_VERSION)) {
    const present = presentSighting(board, JSON.parse(sighting) as Sighting);
    const update =
      "UPDATE fixes SET fingerprint = ?, fix = json_set(fix, '$.sighting', json(?)) WHERE id = ?";
    board.run(update, present.failure.fingerprint, JSON.stringify(present), id);
  }
}

/** The old row stays with the new sighting in it, so that an old id still resolves. */
function upgradeFailures(board: Board): void {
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
    const present = presentSighting(board, JSON.parse(row.sighting) as Sighting);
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
    for (const table of ["encounters", "meetings"])
      board.run(`UPDATE OR REPLACE ${table} SET fingerprint = :present WHERE fingerprint = :former`, row);
  }
}
