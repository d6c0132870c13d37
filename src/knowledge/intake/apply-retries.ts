import type { Queryable, Transaction } from "../drivers/database.ts";
import type { RetryPayload } from "../events.ts";
import type { Joined } from "../knowledge.ts";
import { FLAKY_FAILURES_PULLED_MAX } from "../store/limits.ts";

export async function applyRetries(
  transaction: Transaction,
  projectId: string,
  payloads: RetryPayload[],
): Promise<void> {
  if (payloads.length === 0) return;
  await transaction.query(
    `UPDATE failures SET retries = retries + batch.tried, retries_passed = retries_passed + batch.passed
     FROM (
       SELECT fingerprint, count(*) AS tried, count(*) FILTER (WHERE passed) AS passed
       FROM jsonb_to_recordset($2::text::jsonb) AS retry (fingerprint text, passed boolean) GROUP BY fingerprint
     ) AS batch
     WHERE project_id = $1 AND failures.fingerprint = batch.fingerprint`,
    [projectId, JSON.stringify(payloads)],
  );
}

/** The most recent ones. */
export function flakyFailures(db: Queryable, projectId: string): Promise<Joined["flaky"]> {
  return db.query(
    `SELECT fingerprint, retries AS tried, retries_passed AS passed FROM failures
     WHERE project_id = $1 AND retries_passed > 0 ORDER BY last_seen DESC LIMIT $2`,
    [projectId, FLAKY_FAILURES_PULLED_MAX],
  );
}
