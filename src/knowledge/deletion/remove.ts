// The deletions that `forget` and retention share. The caller must hold the project's lock.
import { batchesOf } from "../../core/batches.ts";
import type { Transaction } from "../drivers/database.ts";
import { PUSH_EVENTS_MAX } from "../limits.ts";
import { fingerprintsOf } from "../model/failures.ts";
import { reindex } from "../search/entries.ts";

/** Deletes fixes with their versions and votes, and returns the fingerprints of their failures. */
export async function removeFixes(transaction: Transaction, ids: readonly string[]): Promise<string[]> {
  await transaction.query(
    "DELETE FROM outcomes WHERE version_id IN (SELECT id FROM fix_versions WHERE fix_id = ANY($1))",
    [ids],
  );
  await transaction.query("DELETE FROM fix_versions WHERE fix_id = ANY($1)", [ids]);
  return fingerprintsOf(
    await transaction.query("DELETE FROM fixes WHERE id = ANY($1) RETURNING fingerprint", [ids]),
  );
}

export async function removeFailures(
  transaction: Transaction,
  projectId: string,
  fingerprints: readonly string[],
): Promise<void> {
  const steps = [
    `DELETE FROM occurrences USING failures
     WHERE failures.id = failure_id AND project_id = $1 AND fingerprint = ANY($2)`,
    "DELETE FROM failures WHERE project_id = $1 AND fingerprint = ANY($2)",
    "DELETE FROM former_fingerprints WHERE project_id = $1 AND fingerprint = ANY($2)",
    `WITH unlinked AS (DELETE FROM links WHERE project_id = $1 AND (first = ANY($2) OR second = ANY($2)) RETURNING at)
     UPDATE projects SET change_number = change_number + 1 WHERE id = $1 AND EXISTS (SELECT FROM unlinked)`,
  ];
  for (const step of steps) await transaction.query(step, [projectId, fingerprints]);
}

export async function reindexMany(
  transaction: Transaction,
  scopeId: string,
  fingerprints: readonly string[],
): Promise<void> {
  for (const { batch } of batchesOf(fingerprints, PUSH_EVENTS_MAX))
    await reindex(transaction, scopeId, batch);
}
