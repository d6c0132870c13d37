// Reads and rewrites whole tasks and plans of a list, for `forget`, retention, backups and merging.
import { isDeepStrictEqual } from "node:util";
import {
  type Erasure,
  erasedPlan,
  erasedTask,
  type Forgotten,
  type Mark,
  taskOfKey,
  touchedUids,
} from "../../../coord/tasks/erasure.ts";
import type { SharedPlan } from "../../../coord/tasks/plans.ts";
import type { Queryable } from "../drivers/database.ts";
import { SHARED_TASKS } from "../limits.ts";
import type { StoredTask } from "../model/task-records.ts";
import { storableJson } from "./list-state.ts";

/** Selects the `StoredTask`s of the project $1. */
export const STORED_TASKS = `SELECT head,
    (SELECT coalesce(jsonb_agg(jsonb_build_object('line', line, 'machine', machine, 'token', token)
       ORDER BY (line ->> 'atMs')::bigint, id COLLATE "C"), '[]')
     FROM task_log WHERE project_id = $1 AND task_uid = uid) AS lines,
    (SELECT lease_ms FROM task_boards
     WHERE project_id = $1 AND id = split_part(state ->> 'holderId', ':', 1)) AS "leaseMs",
    (SELECT max(number) FROM tasks WHERE project_id = $1) AS "lastNumber"
  FROM tasks WHERE project_id = $1`;

export const STORED_PLANS = "SELECT plan FROM task_plans WHERE project_id = $1 ORDER BY change_number, uid";

/** Yields the tasks with these uids, or all, by number and a batch at a time. */
export async function* storedTasks(
  db: Queryable,
  projectId: string,
  uids?: readonly string[],
): AsyncGenerator<StoredTask[]> {
  const sql = `${STORED_TASKS} AND number > $2 AND ($3::text[] IS NULL OR uid = ANY($3))
    ORDER BY number LIMIT ${SHARED_TASKS.batchTasks}`;
  for (let after = -1; ; ) {
    const batch = await db.query<StoredTask>(sql, [projectId, after, uids ?? null]);
    const last = batch.at(-1);
    if (!last) return;
    yield batch;
    after = last.head.number;
  }
}

export async function storedPlans(db: Queryable, projectId: string): Promise<SharedPlan[]> {
  return (await db.query<{ plan: SharedPlan }>(STORED_PLANS, [projectId])).map(({ plan }) => plan);
}

export function forgottenBy(erasures: readonly Partial<Erasure>[]): Forgotten {
  const keys = erasures.flatMap(({ taskIds = [], lineIds = [] }) => [...taskIds, ...lineIds]);
  const ids = new Set([...keys, ...erasures.flatMap(({ planIds = [] }) => planIds)]);
  const touched = new Set(keys.map(taskOfKey));
  return { has: (id) => ids.has(id), touches: (uid) => touched.has(uid) };
}

export function withoutText(task: StoredTask, forgotten: Forgotten, mark?: Mark): StoredTask {
  const logged = task.lines.map(({ line }) => line);
  const { head, log } = erasedTask(task.head, logged, forgotten, mark);
  return { ...task, head, lines: task.lines.map((row, index) => ({ ...row, line: log[index] ?? row.line })) };
}

const REWRITE_TASKS = `WITH given AS (SELECT jsonb_array_elements($2::text::jsonb) AS task),
  heads AS (UPDATE tasks SET head = task -> 'head' FROM given WHERE project_id = $1 AND uid = task #>> '{head,uid}')
  UPDATE task_log SET line = sent -> 'line' FROM given, jsonb_array_elements(task -> 'lines') AS sent
  WHERE project_id = $1 AND id = sent #>> '{line,id}' AND task_uid = sent #>> '{line,taskUid}'`;

/**
 * Erases the texts of these tasks and lines, and their entries in plans. The rows keep their change numbers, so no
 * board fetches them again. The caller holds the list's lock.
 */
export async function eraseTexts(
  db: Queryable,
  projectId: string,
  ids: Pick<Erasure, "taskIds" | "lineIds">,
  mark?: Mark,
): Promise<void> {
  const forgotten = forgottenBy([ids]);
  for await (const batch of storedTasks(db, projectId, touchedUids(ids))) {
    const stubs = batch.map((task) => withoutText(task, forgotten, mark));
    await db.query(REWRITE_TASKS, [projectId, storableJson(stubs)]);
  }
  const sql = "UPDATE task_plans SET plan = $3::text::jsonb WHERE project_id = $1 AND uid = $2";
  for (const plan of await storedPlans(db, projectId)) {
    const erased = erasedPlan(plan, forgotten.touches);
    if (!isDeepStrictEqual(erased, plan)) await db.query(sql, [projectId, plan.uid, storableJson(erased)]);
  }
}
