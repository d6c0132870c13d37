import { queryRow, type Transaction } from "../drivers/database.ts";
import type { FailurePayload, FixPayload, OutcomePayload, ReviewPayload } from "../events.ts";
import { GLOBAL_SCOPE } from "../project-names.ts";
import { reindex } from "../search/entries.ts";
import { ensureFailure } from "./apply-failures.ts";

/** An event that would fail the same way however often it was sent. */
export class UnacceptableEvent extends Error {}

/** Any project may change a global fix. Taking this lock before touching one rules out a deadlock. */
export async function lockGlobalIfTouched(
  transaction: Transaction,
  payloads: { fixId: string; global?: boolean }[],
): Promise<void> {
  if (payloads.length === 0) return;
  await transaction.query(
    `SELECT FROM projects WHERE id = $1 AND ($2 OR EXISTS (SELECT FROM fixes WHERE id = ANY($3) AND scope_id = $1))
     FOR NO KEY UPDATE`,
    [GLOBAL_SCOPE, payloads.some(({ global }) => global), payloads.map(({ fixId }) => fixId)],
  );
}

export async function applyFix(
  transaction: Transaction,
  projectId: string,
  payload: FixPayload,
): Promise<void> {
  const {
    fixId,
    versionId,
    parentId,
    text,
    origin,
    agent,
    branch,
    at,
    sighting,
    authorId,
    change,
    quietUntil,
  } = payload;
  const created = await transaction.query(
    `INSERT INTO fixes (id, project_id, scope_id, fingerprint, sighting, author_id, change, quiet_until)
     VALUES ($1, $2, $2, $3, $4::text::jsonb, $5, $6::text::jsonb, $7::text::timestamptz)
     ON CONFLICT DO NOTHING RETURNING id`,
    [
      fixId,
      projectId,
      sighting.failure.fingerprint,
      JSON.stringify(sighting),
      authorId ?? null,
      change ? JSON.stringify(change) : null,
      quietUntil ?? null,
    ],
  );
  if (created.length > 0) await ensureFailure(transaction, projectId, payload);
  if (payload.global) {
    const promote = "UPDATE fixes SET scope_id = $3 WHERE id = $1 AND scope_id = $2";
    await transaction.query(promote, [fixId, projectId, GLOBAL_SCOPE]);
  }
  await markChanged(transaction, projectId, fixId);
  await transaction.query(
    `INSERT INTO fix_versions (id, fix_id, number, parent_id, text, origin, agent, branch, created_at)
     SELECT $1, $2, coalesce(max(number), 0) + 1, $3, $4, $5, $6, $7, $8::text::timestamptz
     FROM fix_versions WHERE fix_id = $2
     ON CONFLICT (id) DO NOTHING`,
    [versionId, fixId, parentId, text, origin, agent, branch, at],
  );
  if (created.length === 0) await confirm(transaction, payload);
  const { fingerprint, scopeId } = await queryRow<{ fingerprint: string; scopeId: string }>(
    transaction,
    `SELECT fingerprint, scope_id AS "scopeId" FROM fixes WHERE id = $1`,
    [fixId],
  );
  for (const scope of new Set([projectId, scopeId])) await reindex(transaction, scope, [fingerprint]);
}

/** A fix that comes again has been revised or promoted, or was found by a second agent, for whom it worked. */
async function confirm(
  transaction: Transaction,
  { fixId, versionId, origin, authorId, at, quietUntil }: FixPayload,
): Promise<void> {
  const confirmed = await transaction.query(
    `INSERT INTO outcomes (version_id, agent_id, episode, outcome, at)
     SELECT $2, $3, '', 'success', $4::text::timestamptz FROM fixes WHERE id = $1 AND $5 AND author_id != $3
       AND NOT EXISTS (SELECT FROM outcomes WHERE version_id = $2 AND agent_id = $3)
     RETURNING outcome`,
    [fixId, versionId, authorId ?? null, at, origin === "observed"],
  );
  if (confirmed.length > 0 || !quietUntil) await endQuiet(transaction, fixId);
}

async function endQuiet(transaction: Transaction, fixId: string): Promise<void> {
  await transaction.query("UPDATE fixes SET quiet_until = NULL WHERE id = $1", [fixId]);
}

/** A quiet fix is wanted once another agent than its author meets its failure. */
export async function wakeQuietFixes(
  transaction: Transaction,
  projectId: string,
  payloads: FailurePayload[],
): Promise<void> {
  if (payloads.length === 0) return;
  const met = payloads.map(({ sighting, agentId, at }) => ({
    fingerprint: sighting.failure.fingerprint,
    agent_id: agentId,
    at,
  }));
  const woken = await transaction.query<{ id: string }>(
    `UPDATE fixes SET quiet_until = NULL
     FROM jsonb_to_recordset($2::text::jsonb) AS met (fingerprint text, agent_id text, at timestamptz)
     WHERE scope_id = $1 AND fixes.fingerprint = met.fingerprint AND met.at < quiet_until AND agent_id != author_id
     RETURNING id`,
    [projectId, JSON.stringify(met)],
  );
  for (const { id } of woken) await markChanged(transaction, projectId, id);
}

export async function applyReview(
  transaction: Transaction,
  projectId: string,
  { fixId, versionId, verdict }: ReviewPayload,
): Promise<void> {
  await markChanged(transaction, projectId, fixId);
  const sql = "UPDATE fix_versions SET verdict = $3 WHERE id = $1 AND fix_id = $2 RETURNING id";
  if ((await transaction.query(sql, [versionId, fixId, verdict])).length === 0) throw noSuchVersion(fixId);
}

const noSuchVersion = (fixId: string): UnacceptableEvent =>
  new UnacceptableEvent(`fix ${fixId} has no such version`);

export async function applyOutcome(
  transaction: Transaction,
  projectId: string,
  payload: OutcomePayload,
): Promise<void> {
  const { fixId, versionId, agentId, episode, outcome, at } = payload;
  await markChanged(transaction, projectId, fixId);
  const counted = await transaction.query(
    `INSERT INTO outcomes (version_id, agent_id, episode, outcome, at)
     SELECT id, $3, $4, $5, $6::text::timestamptz FROM fix_versions WHERE id = $1 AND fix_id = $2
     ON CONFLICT (version_id, agent_id, episode) DO UPDATE SET outcome = excluded.outcome, at = excluded.at
     RETURNING outcome`,
    [versionId, fixId, agentId, episode, outcome, at],
  );
  if (counted.length === 0) throw noSuchVersion(fixId);
  if (outcome === "success") await endQuiet(transaction, fixId);
}

/** Also for an event that changes nothing: its board then pulls the fix as it really stands. */
export async function markChanged(transaction: Transaction, projectId: string, fixId: string): Promise<void> {
  const changed = await transaction.query(
    `WITH counter AS (
       UPDATE projects SET change_number = change_number + 1
       WHERE id = (SELECT scope_id FROM fixes WHERE id = $1) AND id IN ($2, $3)
       RETURNING change_number
     )
     UPDATE fixes SET change_number = counter.change_number FROM counter WHERE id = $1 RETURNING id`,
    [fixId, projectId, GLOBAL_SCOPE],
  );
  if (changed.length === 0) throw new UnacceptableEvent(`fix ${fixId} is not known in this project`);
}
