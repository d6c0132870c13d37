// Deletes data that is older than its retention period. It works a batch at a time, so that no push waits
// long for its project's lock.

import * as z from "zod/mini";
import { plural } from "../../core/text/text.ts";
import { type CleanUpSchedule, checkSchedule } from "../../core/time/routine.ts";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import { audit } from "../audit-log.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import { type Queryable, queryRow, type Transaction } from "../drivers/database.ts";
import { PRUNE_ROWS_MAX, RETENTION_DAYS_DEFAULT } from "../limits.ts";
import type { Actor } from "../model/access.ts";
import { retentionDaysSchema } from "../model/backup-records.ts";
import { NOTHING_PRUNED, type PruneCounts, type RetentionDays } from "../model/retention.ts";
import { nowMs } from "../sql/expressions.ts";
import { lockProject } from "../sql/locks.ts";
import { TASK_RULES } from "./expire-tasks.ts";
import { reindexMany, removeFailures, removeFixes } from "./remove.ts";

interface RetentionRule {
  /** The rows belong to a list of tasks, which has a lock of its own. */
  isOfList?: boolean;
  /** The SQL that selects the `project_id` and a `key` of every row that is due for deletion. */
  due(days: Required<RetentionDays>): string;
  remove(transaction: Transaction, projectId: string, keys: string[], actor: Actor): Promise<unknown>;
}

const ago = (days: number): string => `now() - make_interval(days => ${Math.trunc(days)})`;

/**
 * The rules run in this order. Expired fixes go first, because a failure is only deleted once it has no fix.
 * A "sample" is an occurrence's branch and command, and a "payload" is the body of an event.
 */
const RULES: Record<keyof PruneCounts, RetentionRule> = {
  fixes: {
    due: () => `SELECT project_id, id AS key FROM fixes WHERE quiet_until < now() AND scope_id = project_id
      AND NOT EXISTS (SELECT FROM fix_versions WHERE fix_id = fixes.id AND verdict IS NOT NULL)`,
    async remove(transaction, projectId, ids, actor) {
      await reindexMany(transaction, projectId, await removeFixes(transaction, ids));
      await audit(
        transaction,
        projectId,
        actor,
        "pruned",
        plural(ids.length, "expired fix", "expired fixes"),
      );
    },
  },
  failures: {
    due: (
      days,
    ) => `SELECT project_id, fingerprint AS key FROM failures WHERE last_seen < ${ago(days.failures)}
      AND NOT EXISTS (SELECT FROM fixes
        WHERE fixes.fingerprint = failures.fingerprint AND scope_id IN (failures.project_id, '${GLOBAL_SCOPE}'))
      AND NOT EXISTS (SELECT FROM links WHERE project_id = failures.project_id AND fingerprint IN (first, second))`,
    async remove(transaction, projectId, fingerprints, actor) {
      await removeFailures(transaction, projectId, fingerprints);
      await reindexMany(transaction, projectId, fingerprints);
      await audit(
        transaction,
        projectId,
        actor,
        "pruned",
        `${plural(fingerprints.length, "failure")} without a fix`,
      );
    },
  },
  samples: {
    due: (days) => `SELECT project_id, occurrences.ctid::text AS key
      FROM occurrences JOIN failures ON failures.id = failure_id WHERE is_sample AND at < ${ago(days.samples)}`,
    remove: (transaction, _projectId, rows) =>
      transaction.query(
        "UPDATE occurrences SET is_sample = false, branch = NULL, command = NULL WHERE ctid = ANY($1::text[]::tid[])",
        [rows],
      ),
  },
  payloads: {
    due: (days) => `SELECT project_id, id AS key FROM events
      WHERE payload IS NOT NULL AND (payload ->> 'at')::timestamptz < ${ago(days.samples)}`,
    remove: (transaction, projectId, ids) =>
      transaction.query("UPDATE events SET payload = NULL WHERE project_id = $1 AND id = ANY($2)", [
        projectId,
        ids,
      ]),
  },
  audit: {
    due: (days) => `SELECT project_id, id AS key FROM audit WHERE at < ${ago(days.audit)}`,
    remove: (transaction, _projectId, ids) =>
      transaction.query("DELETE FROM audit WHERE id = ANY($1)", [ids]),
  },
  ...TASK_RULES,
};

export const retentionCall = defineCall({
  name: "retention",
  needs: "read",
  input: field.nothing,
  run: ({ db }): Promise<RetentionDays> => retentionDays(db),
});

export async function retentionDays(db: Queryable): Promise<Required<RetentionDays>> {
  const sql = "SELECT retention_days AS days FROM knowledge_base";
  return { ...RETENTION_DAYS_DEFAULT, ...(await queryRow<{ days: Partial<RetentionDays> }>(db, sql)).days };
}

export const setRetentionCall = defineCall({
  name: "setRetention",
  needs: "admin",
  input: z.object({ days: z.partial(retentionDaysSchema), actor: field.actor }),
  projects: () => "all",
  async run({ db }, { days, actor }): Promise<RetentionDays> {
    await db.transaction((transaction) => storeRetention(transaction, days, actor));
    return retentionDays(db);
  },
});

export async function storeRetention(
  db: Queryable,
  days: Partial<RetentionDays>,
  actor: Actor,
): Promise<void> {
  const sql = "UPDATE knowledge_base SET retention_days = retention_days || $1::text::jsonb";
  await db.query(sql, [JSON.stringify(days)]);
  const periods = Object.entries(days).map(([what, count]) => `${what} ${plural(count, "day")}`);
  await audit(db, GLOBAL_SCOPE, actor, "set_retention", periods.join(", "));
}

/** Counts what `prune` would delete. */
export const prunableCall = defineCall({
  name: "prunable",
  needs: "admin",
  input: field.nothing,
  projects: () => "all",
  run({ db }): Promise<PruneCounts> {
    return db.transaction(async (transaction) => {
      const days = await retentionDays(transaction);
      const counts = Object.entries(RULES).map(
        ([name, { due }]) => `(SELECT count(*) FROM (${due(days)}) AS due) AS ${name}`,
      );
      return queryRow<PruneCounts>(transaction, `SELECT ${counts.join(", ")}`);
    }, "snapshot");
  },
});

/**
 * Deletes one batch of what is past its retention, and answers null when nothing is left. A routine call,
 * which the daemon makes, does nothing until the daily pruning is due.
 */
export const pruneCall = defineCall({
  name: "prune",
  needs: "write",
  input: z.object({ isRoutine: z.boolean(), actor: field.actor }),
  restrictRequest(request, token) {
    if (!request.isRoutine) token.requireAdminOfAll();
    return request;
  },
  async run({ db }, { isRoutine, actor }): Promise<PruneCounts | null> {
    if (isRoutine && !(await isDue(db))) return null;
    const days = await retentionDays(db);
    for (const [name, rule] of Object.entries(RULES)) {
      const count = await db.transaction((transaction) => pruneBatch(transaction, rule, days, actor), "long");
      if (count !== undefined) return { ...NOTHING_PRUNED, [name]: count };
    }
    await saveRoutine(db, { doneAtMs: await nowMs(db) });
    return null;
  },
});

/** Prunes one batch of one project, and returns its size, or undefined if nothing is due. */
async function pruneBatch(
  transaction: Transaction,
  { due, remove, isOfList }: RetentionRule,
  days: Required<RetentionDays>,
  actor: Actor,
): Promise<number | undefined> {
  const [first] = await transaction.query<{ project_id: string }>(`${due(days)} LIMIT 1`);
  if (!first) return undefined;
  const projectId = first.project_id;
  await lockProject(transaction, projectId);
  if (isOfList)
    await transaction.query("SELECT FROM task_lists WHERE project_id = $1 FOR NO KEY UPDATE", [projectId]);
  // The rows are selected again under the lock, because a fix for one of these failures may have just
  // arrived.
  const rows = await transaction.query<{ key: string }>(
    `SELECT key FROM (${due(days)}) AS due WHERE project_id = $1 LIMIT ${PRUNE_ROWS_MAX}`,
    [projectId],
  );
  const keys = rows.map(({ key }) => key);
  if (keys.length > 0) await remove(transaction, projectId, keys, actor);
  return keys.length;
}

async function isDue(db: Queryable): Promise<boolean> {
  const { routine } = await queryRow<{ routine: CleanUpSchedule | null }>(
    db,
    "SELECT routine FROM knowledge_base",
  );
  const verdict = checkSchedule(routine ?? undefined, await nowMs(db));
  if (verdict !== "due") await saveRoutine(db, verdict);
  return verdict === "due";
}

async function saveRoutine(db: Queryable, routine: CleanUpSchedule): Promise<void> {
  const sql =
    "UPDATE knowledge_base SET routine = $1::text::jsonb WHERE routine IS DISTINCT FROM $1::text::jsonb";
  await db.query(sql, [JSON.stringify(routine)]);
}
