import type { Transaction } from "../drivers/database.ts";
import type { PreexistingFailure } from "../model/failures.ts";

/** Records which causes of each failure were there without an agent's change. The newest event wins. */
export async function applyPreexisting(
  transaction: Transaction,
  projectId: string,
  payloads: PreexistingFailure[],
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
