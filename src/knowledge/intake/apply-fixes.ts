// Applies "fix" events, which create a fix, revise it or make it global.
import { distinctRuns } from "../../core/batches.ts";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import { exactKeysOf } from "../../fingerprint/causes/keys.ts";
import { audit } from "../audit-log.ts";
import type { Transaction } from "../drivers/database.ts";
import type { Sender } from "../model/access.ts";
import type { FailurePayload, FixPayload } from "../model/events.ts";
import { addVersions, createFixes, endQuiet, markChanged, promote, reindexFixes } from "./store-fixes.ts";
import { UnacceptableEvent } from "./unacceptable-event.ts";
import { addPlaceholderVotes, castBy } from "./votes.ts";

/** What an event has done to its fix. */
type Effect = Record<"isNew" | "isNewVersion" | "isPromoted" | "isGlobal", boolean>;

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

export async function applyFixes(
  transaction: Transaction,
  projectId: string,
  payloads: readonly FixPayload[],
  sender: Sender,
): Promise<void> {
  for (const run of distinctRuns(payloads, ({ fixId }) => fixId)) {
    const ids = run.map(({ fixId }) => fixId);
    const created = await createFixes(transaction, projectId, run);
    // Only an admin can make a fix global. From any other token it stays in its own project, as a proposal.
    const toPromote = run.filter(({ global }) => global && !sender.isRestricted).map(({ fixId }) => fixId);
    const promoted = await promote(transaction, projectId, toPromote);
    await markChanged(transaction, projectId, ids);
    const extended = await addVersions(transaction, run);
    const global = await reindexFixes(transaction, projectId, ids);
    for (const payload of run) {
      const { fixId } = payload;
      await followUp(transaction, projectId, payload, sender, {
        isNew: created.has(fixId),
        isNewVersion: extended.has(fixId),
        isPromoted: promoted.has(fixId),
        isGlobal: global.has(fixId),
      });
    }
  }
}

/** Checks the sender's right to what its event has done, and records the votes and audit entries of that. */
async function followUp(
  transaction: Transaction,
  projectId: string,
  payload: FixPayload,
  sender: Sender,
  { isNew, isNewVersion, isPromoted, isGlobal }: Effect,
): Promise<void> {
  const { fixId, versionId, parentId, tally } = payload;
  const isRevised = isNewVersion && !isNew;
  if (isRevised && isGlobal && sender.isRestricted)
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
     WHERE scope_id = $1 AND quiet_until IS NOT NULL
       AND (fixes.fingerprint = hit.fingerprint OR cause_keys && hit.keys) AND hit.at < quiet_until AND agent_id != author_id
     RETURNING id`,
    [projectId, JSON.stringify(hits)],
  );
  await markChanged(
    transaction,
    projectId,
    woken.map(({ id }) => id),
  );
}
