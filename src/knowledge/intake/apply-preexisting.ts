import type { Queryable, Transaction } from "../drivers/database.ts";
import type { Preexisting } from "../knowledge.ts";
import { PREEXISTING } from "../limits.ts";
import { isoText } from "../sql/expressions.ts";

/** Whether a failure is there without an agent's change is as the latest event says. */
export async function applyPreexisting(
  transaction: Transaction,
  projectId: string,
  payloads: Preexisting[],
): Promise<void> {
  if (payloads.length === 0) return;
  await transaction.query(
    `UPDATE failures SET preexisting_keys = latest.keys, preexisting_commit = latest.commit, preexisting_at = latest.at
    FROM (
      SELECT DISTINCT ON (fingerprint) * FROM jsonb_to_recordset($2::text::jsonb) AS seen (fingerprint text, keys jsonb, commit text, at timestamptz)
      ORDER BY fingerprint, at DESC, keys
    ) AS latest
    WHERE project_id = $1 AND failures.fingerprint = latest.fingerprint AND latest.at >= coalesce(preexisting_at, '-infinity')`,
    [projectId, JSON.stringify(payloads)],
  );
}

export const SEEN_PREEXISTING_LATELY = `preexisting_at > now() - interval '${PREEXISTING.keptMs} milliseconds'`;

/** The most recent ones, with those that have ended, so that other boards hear of that too. */
export function preexistingFailures(db: Queryable, projectId: string): Promise<Preexisting[]> {
  return db.query(
    `SELECT fingerprint, preexisting_keys AS keys, preexisting_commit AS commit, ${isoText("preexisting_at")} AS at FROM failures
    WHERE project_id = $1 AND ${SEEN_PREEXISTING_LATELY} ORDER BY preexisting_at DESC LIMIT $2`,
    [projectId, PREEXISTING.pulled],
  );
}
