// Recomputes the fingerprints that older rules have stored. That may merge two failures or split one, because
// each fix follows the excerpt that it was made for.

import { createRedactor } from "../../core/redaction/redact.ts";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import { RULES_VERSION } from "../../fingerprint/limits.ts";
import type { Failure } from "../../fingerprint/types.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import type { Database, Queryable, Transaction } from "../drivers/database.ts";
import { FAILURE_COLUMNS } from "../failures/failures.ts";
import { ensureFailures } from "../intake/apply-failures.ts";
import { markChanged } from "../intake/store-fixes.ts";
import { UPGRADE_ROWS_MAX } from "../limits.ts";
import type { Occurrence } from "../model/events.ts";
import { reindex } from "../search/entries.ts";
import { isoText, MERGE_FAILURE_TOTALS } from "../sql/expressions.ts";
import { lockProject } from "../sql/locks.ts";
import { refingerprint } from "./refingerprint.ts";

interface StoredFailure extends Failure {
  id: number;
}

interface StoredFix {
  id: string;
  projectId: string;
  scopeId: string;
  sighting: Occurrence;
  at: string;
}

const OUTDATED_FAILURES = `SELECT id, ${FAILURE_COLUMNS} FROM failures WHERE project_id = $1 AND rules_version < ${RULES_VERSION}`;

const OUTDATED_FIXES = `SELECT id, project_id AS "projectId", scope_id AS "scopeId", sighting,
    (SELECT ${isoText("min(created_at)")} FROM fix_versions WHERE fix_id = fixes.id) AS at
  FROM fixes WHERE scope_id IN ($1, '${GLOBAL_SCOPE}') AND (sighting -> 'failure' ->> 'rulesVersion')::integer < ${RULES_VERSION}`;

const redact = createRedactor();

export const upgradeCall = defineCall({
  name: "upgrade",
  needs: "write",
  input: field.inProject,
  run: async ({ db }, { projectId }) => ({ upgraded: await upgradeBatch(db, projectId) }),
});

/** Upgrades one batch. Returns how many rows it upgraded, which is 0 when none is left. */
async function upgradeBatch(db: Database, projectId: string): Promise<number> {
  if (!(await isOutdated(db, projectId))) return 0;
  return db.transaction(async (transaction) => {
    const id = await lockProject(transaction, projectId);
    // Failures are upgraded before fixes, so that a fix finds its failure under the new fingerprint.
    return (await upgradeFailures(transaction, id)) || upgradeFixes(transaction, id);
  });
}

async function isOutdated(db: Queryable, projectId: string): Promise<boolean> {
  return (
    (await db.query(`SELECT WHERE EXISTS (${OUTDATED_FAILURES}) OR EXISTS (${OUTDATED_FIXES})`, [projectId]))
      .length > 0
  );
}

async function upgradeFailures(transaction: Transaction, projectId: string): Promise<number> {
  const batch = await transaction.query<StoredFailure>(`${OUTDATED_FAILURES} LIMIT ${UPGRADE_ROWS_MAX}`, [
    projectId,
  ]);
  const moves = new Map(batch.map((row) => [row.fingerprint, { row, now: refingerprint(row, redact) }]));
  // If an outdated row already holds one of the new fingerprints, it is a different failure, and must move as
  // well.
  for (const { now } of moves.values()) {
    if (moves.has(now.fingerprint)) continue;
    const [row] = await transaction.query<StoredFailure>(`${OUTDATED_FAILURES} AND fingerprint = $2`, [
      projectId,
      now.fingerprint,
    ]);
    if (row) moves.set(row.fingerprint, { row, now: refingerprint(row, redact) });
  }
  const all = [...moves.values()];
  await transaction.query("UPDATE failures SET fingerprint = 'moving ' || id WHERE id = ANY($1)", [
    all.map(({ row }) => row.id),
  ]);
  for (const { row, now } of all) await moveOrMergeFailure(transaction, projectId, row.id, now);
  await followMoves(
    transaction,
    projectId,
    all.map(({ row, now }) => ({ former: row.fingerprint, present: now.fingerprint })),
  );
  await reindex(
    transaction,
    projectId,
    all.flatMap(({ row, now }) => [row.fingerprint, now.fingerprint]),
  );
  return all.length;
}

/** Gives the row its new fingerprint, or merges it into the failure that already has that fingerprint. */
async function moveOrMergeFailure(
  transaction: Transaction,
  projectId: string,
  id: number,
  now: Failure,
): Promise<void> {
  const [twin] = await transaction.query<{ id: number }>(
    `UPDATE failures AS ours SET ${MERGE_FAILURE_TOTALS} FROM failures AS theirs
     WHERE theirs.id = $1 AND ours.project_id = $2 AND ours.fingerprint = $3 RETURNING ours.id`,
    [id, projectId, now.fingerprint],
  );
  if (twin) {
    await transaction.query("UPDATE occurrences SET failure_id = $2 WHERE failure_id = $1", [id, twin.id]);
    await transaction.query("DELETE FROM failures WHERE id = $1", [id]);
    return;
  }
  await transaction.query(
    `UPDATE failures SET (fingerprint, rules_version, category, code, headline, signature, excerpt, transient, causes) =
       ($2, $3, $4, $5, $6, $7, $8, $9, $10::text::jsonb) WHERE id = $1`,
    [
      id,
      now.fingerprint,
      now.rulesVersion,
      now.category,
      now.code,
      now.headline,
      now.signature,
      now.excerpt,
      now.transient,
      JSON.stringify(now.causes ?? []),
    ],
  );
}

const MOVES = "jsonb_to_recordset($2::text::jsonb) AS move (former text, present text)";
const moved = (column: string): string =>
  `coalesce((SELECT present FROM ${MOVES} WHERE former = ${column}), ${column})`;

/**
 * These statements keep old fingerprints resolvable, including those of earlier upgrades, and move links to
 * the new ones.
 */
const FOLLOW_STEPS = [
  `WITH stale AS (
     DELETE FROM former_fingerprints USING ${MOVES} WHERE project_id = $1 AND fingerprint = move.former
     RETURNING former_fingerprints.former, move.present, is_heir
   )
   INSERT INTO former_fingerprints SELECT $1, former, present, is_heir FROM stale ON CONFLICT DO NOTHING`,
  `INSERT INTO former_fingerprints SELECT $1, former, present, true FROM ${MOVES} ON CONFLICT DO NOTHING`,
  `WITH stale AS (
     DELETE FROM links WHERE project_id = $1 AND EXISTS (SELECT FROM ${MOVES} WHERE former IN (first, second))
     RETURNING ${moved("first")} AS one, ${moved("second")} AS other, agent, at
   )
   INSERT INTO links SELECT $1, least(one, other COLLATE "C"), greatest(one, other COLLATE "C"), agent, at FROM stale
   WHERE one != other ON CONFLICT DO NOTHING`,
];

async function followMoves(
  transaction: Transaction,
  projectId: string,
  moves: { former: string; present: string }[],
): Promise<void> {
  const changed = moves.filter(({ former, present }) => former !== present);
  if (changed.length === 0) return;
  for (const step of FOLLOW_STEPS) await transaction.query(step, [projectId, JSON.stringify(changed)]);
}

async function upgradeFixes(transaction: Transaction, projectId: string): Promise<number> {
  await lockProject(transaction, GLOBAL_SCOPE);
  const batch = await transaction.query<StoredFix>(`${OUTDATED_FIXES} LIMIT ${UPGRADE_ROWS_MAX}`, [
    projectId,
  ]);
  for (const fix of batch) {
    const occurrence = { ...fix.sighting, failure: refingerprint(fix.sighting.failure, redact) };
    const [former, present] = [fix.sighting.failure.fingerprint, occurrence.failure.fingerprint];
    const sql = "UPDATE fixes SET fingerprint = $2, sighting = $3::text::jsonb WHERE id = $1";
    await transaction.query(sql, [fix.id, present, JSON.stringify(occurrence)]);
    await markChanged(transaction, projectId, [fix.id]);
    if (fix.scopeId === GLOBAL_SCOPE) await reindex(transaction, GLOBAL_SCOPE, [former, present]);
    if (fix.projectId !== projectId) continue;
    await ensureFailures(transaction, projectId, [{ at: fix.at, sighting: occurrence }]);
    await reindex(transaction, projectId, [former, present]);
    if (former === present) continue;
    await transaction.query(
      "INSERT INTO former_fingerprints VALUES ($1, $2, $3, false) ON CONFLICT DO NOTHING",
      [projectId, former, present],
    );
  }
  return batch.length;
}
