import type { Transaction } from "../drivers/database.ts";

/** Names change rarely, so one lock for all of them is enough. */
export async function lockNames(transaction: Transaction): Promise<void> {
  await transaction.query("SELECT pg_advisory_xact_lock(hashtext('waysign project names'))");
}

const PAIRS = `failures AS theirs WHERE theirs.project_id = $1 AND ours.project_id = $2
  AND theirs.fingerprint = ours.fingerprint`;

/** In order. $1 is the project that ends, and $2 the one that takes over. */
const MERGE_STEPS = [
  "SELECT FROM projects WHERE id IN ($1, $2) ORDER BY id FOR NO KEY UPDATE",

  // A failure that both have becomes one.
  `UPDATE occurrences SET failure_id = ours.id FROM failures AS ours, ${PAIRS} AND failure_id = theirs.id`,
  `UPDATE failures AS ours SET occurrences = ours.occurrences + theirs.occurrences,
     flaky = ours.flaky OR theirs.flaky,
     first_seen = least(ours.first_seen, theirs.first_seen),
     last_seen = greatest(ours.last_seen, theirs.last_seen)
   FROM ${PAIRS}`,
  `DELETE FROM failures WHERE project_id = $1
     AND fingerprint IN (SELECT fingerprint FROM failures WHERE project_id = $2)`,
  "UPDATE failures SET project_id = $2 WHERE project_id = $1",

  // The fixes are numbered after all that the other project's boards have pulled.
  `UPDATE fixes SET scope_id = $2, change_number = change_number + (SELECT change_number FROM projects WHERE id = $2)
   WHERE scope_id = $1`,
  "UPDATE fixes SET project_id = $2 WHERE project_id = $1",
  `UPDATE projects AS ours SET change_number = ours.change_number + theirs.change_number,
     roots = ARRAY(SELECT DISTINCT unnest(ours.roots || theirs.roots)),
     origins = ARRAY(SELECT DISTINCT unnest(ours.origins || theirs.origins))
   FROM projects AS theirs WHERE theirs.id = $1 AND ours.id = $2`,

  // Events cannot move, so their ids are copied: one that is sent again must still count once.
  `INSERT INTO events (project_id, id, kind, format, received_at)
   SELECT $2, id, kind, format, received_at FROM events WHERE project_id = $1 ON CONFLICT DO NOTHING`,
  "UPDATE project_names SET project_id = $2 WHERE project_id = $1",
  "UPDATE projects SET merged_into = $2 WHERE id = $1 OR merged_into = $1",
];

export async function mergeProjects(transaction: Transaction, fromId: string, intoId: string): Promise<void> {
  for (const step of MERGE_STEPS) await transaction.query(step, [fromId, intoId]);
}
