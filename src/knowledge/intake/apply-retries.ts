import type { Transaction } from "../drivers/database.ts";
import type { RetryPayload } from "../model/events.ts";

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
