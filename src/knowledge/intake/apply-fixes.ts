// Applies "fix" events, which create a fix, revise it or make it global. A restore uses the same steps.
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import { exactKeysOf } from "../../fingerprint/causes/keys.ts";
import { audit } from "../audit-log.ts";
import { queryRow, type Transaction } from "../drivers/database.ts";
import type { Sender } from "../model/access.ts";
import type { FailurePayload, FixPayload } from "../model/events.ts";
import type { StoredSource } from "../model/fixes.ts";
import { reindex } from "../search/entries.ts";
import { ensureFailure } from "./apply-failures.ts";
import { addPlaceholderVotes, castBy } from "./votes.ts";

/**
 * Thrown for an event that would fail the same way however often it was sent. A push refuses that event for
 * good.
 */
export class UnacceptableEvent extends Error {}

/**
 * Locks the global scope if any of these fixes is global or is about to be. Any project may change a global
 * fix, so taking this lock before touching the first one prevents a deadlock.
 */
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
  sender: Sender,
): Promise<void> {
  const { fixId, versionId, parentId, tally } = payload;
  const isNew = await createFix(transaction, projectId, payload);
  // Only an admin can make a fix global. From any other token it stays in its own project, as a proposal.
  const isPromoted = payload.global && !sender.isRestricted && (await promote(transaction, projectId, fixId));
  await markChanged(transaction, projectId, fixId);
  const isNewVersion = await addVersion(transaction, payload);
  const scopeId = await reindexFix(transaction, projectId, fixId);
  const isRevised = isNewVersion && !isNew;
  if (isRevised && scopeId === GLOBAL_SCOPE && sender.isRestricted)
    throw new UnacceptableEvent(`fix ${fixId} is global, and revising it needs an admin token`);
  if (isRevised) await requireOwn(transaction, projectId, fixId, sender);

  if (isNewVersion && tally) await addPlaceholderVotes(transaction, versionId, tally, sender);
  if (!isNew) await confirm(transaction, payload, sender);
  const actor = { ...sender, agent: payload.agent };
  if (isPromoted && !tally) await audit(transaction, projectId, actor, "promoted", `fix ${fixId}`);
  if (isRevised || (isNewVersion && parentId))
    await audit(transaction, projectId, actor, "revised", `fix ${fixId}`);
}

/**
 * A token that is limited to some projects sees every global fix, but may change only those that its project
 * made.
 */
export async function requireOwn(
  transaction: Transaction,
  projectId: string,
  fixId: string,
  { isLimited }: Sender,
): Promise<void> {
  const sql = "SELECT FROM fixes WHERE id = $1 AND project_id != $2";
  if (isLimited && (await transaction.query(sql, [fixId, projectId])).length > 0)
    throw new UnacceptableEvent(`fix ${fixId} is another project's, which this token is not for`);
}

/** Creates the fix's row, without any version. Returns false if the fix exists already. */
export async function createFix(
  transaction: Transaction,
  projectId: string,
  payload: Pick<FixPayload, "fixId" | "at" | "sighting" | "authorId" | "change" | "quietUntil">,
): Promise<boolean> {
  const { fixId, sighting: occurrence, authorId, change, quietUntil } = payload;
  const created = await transaction.query(
    `INSERT INTO fixes (id, project_id, scope_id, fingerprint, sighting, author_id, change, quiet_until)
     VALUES ($1, $2, $2, $3, $4::text::jsonb, $5, $6::text::jsonb, $7::text::timestamptz)
     ON CONFLICT DO NOTHING RETURNING id`,
    [
      fixId,
      projectId,
      occurrence.failure.fingerprint,
      JSON.stringify(occurrence),
      authorId ?? null,
      change ? JSON.stringify(change) : null,
      quietUntil ?? null,
    ],
  );
  if (created.length > 0) await ensureFailure(transaction, projectId, payload);
  return created.length > 0;
}

export async function promote(transaction: Transaction, projectId: string, fixId: string): Promise<boolean> {
  const sql = "UPDATE fixes SET scope_id = $3 WHERE id = $1 AND scope_id = $2 RETURNING id";
  return (await transaction.query(sql, [fixId, projectId, GLOBAL_SCOPE])).length > 0;
}

/** Adds a version as the fix's latest. Returns false if the version exists already. */
export async function addVersion(
  transaction: Transaction,
  version: StoredSource & Pick<FixPayload, "fixId" | "versionId" | "parentId" | "text" | "origin">,
): Promise<boolean> {
  const { fixId, versionId, parentId, text, origin, agent, token, host, machine, branch, at } = version;
  const added = await transaction.query(
    `INSERT INTO fix_versions (id, fix_id, number, parent_id, text, origin, agent, host, machine, branch, created_at, token)
     SELECT $1, $2, coalesce(max(number), 0) + 1, $3, $4, $5, $6, $7, $8, $9, $10::text::timestamptz, $11
     FROM fix_versions WHERE fix_id = $2
     ON CONFLICT (id) DO NOTHING RETURNING id`,
    [
      versionId,
      fixId,
      parentId,
      text,
      origin,
      agent,
      host ?? null,
      machine ?? null,
      branch,
      at,
      token ?? null,
    ],
  );
  return added.length > 0;
}

/**
 * Updates the search entries for the fix's failure, and returns the fix's scope: its project's id, or
 * "global".
 */
export async function reindexFix(
  transaction: Transaction,
  projectId: string,
  fixId: string,
): Promise<string> {
  const { fingerprint, scopeId } = await queryRow<{ fingerprint: string; scopeId: string }>(
    transaction,
    `SELECT fingerprint, scope_id AS "scopeId" FROM fixes WHERE id = $1`,
    [fixId],
  );
  for (const scope of new Set([projectId, scopeId])) await reindex(transaction, scope, [fingerprint]);
  return scopeId;
}

/**
 * Handles an event for a fix that exists already. If a second agent was observed to find the same fix, that
 * counts as its vote of success. Such a vote, or an event without an expiry, ends the fix's quiet period.
 */
async function confirm(
  transaction: Transaction,
  { fixId, versionId, origin, authorId, at, quietUntil }: FixPayload,
  sender: Sender,
): Promise<void> {
  const { agentId, token = null } = castBy(sender, { agentId: authorId ?? "" });
  const confirmed = await transaction.query(
    `INSERT INTO outcomes (version_id, agent_id, episode, outcome, at, token)
     SELECT $2, $6, '', 'success', $4::text::timestamptz, $7 FROM fixes JOIN fix_versions ON fix_id = fixes.id
     WHERE fixes.id = $1 AND fix_versions.id = $2 AND $5 AND author_id != $3
       AND NOT EXISTS (SELECT FROM outcomes WHERE version_id = $2 AND agent_id IN ($3, $6))
     RETURNING outcome`,
    [fixId, versionId, authorId ?? null, at, origin === "observed", agentId, token],
  );
  if (confirmed.length > 0 || !quietUntil) await endQuiet(transaction, fixId);
}

export async function endQuiet(transaction: Transaction, fixId: string): Promise<void> {
  await transaction.query("UPDATE fixes SET quiet_until = NULL WHERE id = $1", [fixId]);
}

/**
 * An observed fix is "quiet", and expires, while only its author has hit the failure. This ends that once
 * another agent hits the same failure or one of its causes.
 */
export async function wakeQuietFixes(
  transaction: Transaction,
  projectId: string,
  payloads: FailurePayload[],
): Promise<void> {
  if (payloads.length === 0) return;
  const hits = payloads.map(({ sighting: occurrence, agentId, at }) => ({
    fingerprint: occurrence.failure.fingerprint,
    keys: exactKeysOf(occurrence.failure),
    agent_id: agentId,
    at,
  }));
  const woken = await transaction.query<{ id: string }>(
    `UPDATE fixes SET quiet_until = NULL
     FROM jsonb_to_recordset($2::text::jsonb) AS hit (fingerprint text, keys text[], agent_id text, at timestamptz)
     WHERE scope_id = $1 AND (fixes.fingerprint = hit.fingerprint OR cause_keys && hit.keys)
       AND hit.at < quiet_until AND agent_id != author_id
     RETURNING id`,
    [projectId, JSON.stringify(hits)],
  );
  for (const { id } of woken) await markChanged(transaction, projectId, id);
}

/**
 * Gives the fix a new change number, so that boards pull it again. It is called even for an event that
 * changes nothing, so that the sender's board gets the fix's true state.
 */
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
