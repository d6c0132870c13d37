import type { Transaction } from "../drivers/database.ts";
import { PUSH_EVENTS_MAX } from "../limits.ts";
import { reindex } from "../search/entries.ts";
import { MERGE_FAILURE_TOTALS } from "../sql/expressions.ts";
import { mergeLists } from "./merge-lists.ts";

const PAIRS = `failures AS theirs WHERE theirs.project_id = $1 AND ours.project_id = $2
  AND theirs.fingerprint = ours.fingerprint`;

/**
 * The statements that merge one project into another, in order. $1 is the project that ends, and $2 the one
 * that takes over its data.
 */
const MERGE_STEPS = [
  // A failure that both projects have becomes one.
  `UPDATE occurrences SET failure_id = ours.id FROM failures AS ours, ${PAIRS} AND failure_id = theirs.id`,
  `UPDATE failures AS ours SET ${MERGE_FAILURE_TOTALS} FROM ${PAIRS}`,
  `DELETE FROM failures WHERE project_id = $1
     AND fingerprint IN (SELECT fingerprint FROM failures WHERE project_id = $2)`,
  "UPDATE failures SET project_id = $2 WHERE project_id = $1",

  // The moved fixes get change numbers above all that the boards of $2 have pulled, so those boards pull
  // them.
  `UPDATE fixes SET scope_id = $2, change_number = change_number + (SELECT change_number FROM projects WHERE id = $2)
   WHERE scope_id = $1`,
  "UPDATE fixes SET project_id = $2 WHERE project_id = $1",
  `UPDATE projects AS ours SET change_number = ours.change_number + theirs.change_number,
     roots = ARRAY(SELECT DISTINCT unnest(ours.roots || theirs.roots)),
     origins = ARRAY(SELECT DISTINCT unnest(ours.origins || theirs.origins))
   FROM projects AS theirs WHERE theirs.id = $1 AND ours.id = $2`,

  // Events cannot be changed, so their ids are copied. An event that is sent again then still counts once.
  `INSERT INTO events (project_id, id, kind, format, received_at)
   SELECT $2, id, kind, format, received_at FROM events WHERE project_id = $1 ON CONFLICT DO NOTHING`,
  "INSERT INTO links SELECT $2, first, second, agent, at FROM links WHERE project_id = $1 ON CONFLICT DO NOTHING",
  `INSERT INTO former_fingerprints SELECT $2, former, fingerprint, is_heir FROM former_fingerprints
   WHERE project_id = $1 ON CONFLICT DO NOTHING`,
  // Only the fix ids of a tombstone are copied. Its selection was meant for $1, and must not delete failures
  // of $2.
  `INSERT INTO tombstones SELECT $2, id || '-merged', at, NULL, fix_ids FROM tombstones WHERE scope_id = $1
   ON CONFLICT DO NOTHING`,
  `WITH moved AS (DELETE FROM cases WHERE project_id = $1 RETURNING *)
   INSERT INTO cases SELECT $2, id, at, machine, status, prior_at, snapshot, reviews FROM moved ON CONFLICT DO NOTHING`,
  // If both projects have a package of the same name, the one from $1 gets a suffix.
  `UPDATE packages SET project_id = $2, name = CASE
     WHEN name IN (SELECT name FROM packages WHERE project_id = $2) THEN name || '-' || left(md5($1), 6) ELSE name END
   WHERE project_id = $1`,
  "UPDATE audit SET project_id = $2 WHERE project_id = $1",
  "UPDATE project_names SET project_id = $2 WHERE project_id = $1",
  "UPDATE projects SET merged_into = $2 WHERE id = $1 OR merged_into = $1",
];

export async function mergeProjects(transaction: Transaction, fromId: string, intoId: string): Promise<void> {
  const lockBoth = "SELECT FROM projects WHERE id IN ($1, $2) ORDER BY id FOR NO KEY UPDATE";
  await transaction.query(lockBoth, [fromId, intoId]);
  await mergeLists(transaction, fromId, intoId);
  for (const step of MERGE_STEPS) await transaction.query(step, [fromId, intoId]);
  const entries = `SELECT fingerprint FROM search_entries WHERE scope_id = $1 LIMIT ${PUSH_EVENTS_MAX}`;
  for (;;) {
    const batch = (await transaction.query<{ fingerprint: string }>(entries, [fromId])).map(
      ({ fingerprint }) => fingerprint,
    );
    if (batch.length === 0) return;
    for (const scopeId of [fromId, intoId]) await reindex(transaction, scopeId, batch);
  }
}
