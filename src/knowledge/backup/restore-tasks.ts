// Restores a backup's shared tasks and plans, without the texts that this knowledge base has forgotten.
import { isDeepStrictEqual } from "node:util";
import {
  type Erasure,
  erasedPlan,
  isInSpan,
  lineKey,
  taskOfKey,
  touchedUids,
} from "../../../coord/tasks/erasure.ts";
import { taskLabel } from "../../../coord/tasks/task.ts";
import { addTombstone, announceErasure, hasTombstone, tombstonesOf } from "../deletion/tombstones.ts";
import type { Transaction } from "../drivers/database.ts";
import type { RecordOf, RestoredTasks } from "../model/backup-records.ts";
import type { StoredTask } from "../model/task-records.ts";
import type { Tombstone } from "../model/tombstones.ts";
import { type AddedTasks, addToList } from "../tasks/add-stored.ts";
import { lockList } from "../tasks/list-state.ts";
import { forgottenBy, storedTasks, withoutText } from "../tasks/stored.ts";

interface ListRecords {
  tombstones: RecordOf<"tombstone">[];
  tasks: RecordOf<"task">[];
  plans: RecordOf<"plan">[];
}

/** The caller holds the project's lock. */
export async function restoreList(
  transaction: Transaction,
  projectId: string,
  { tombstones, tasks, plans }: ListRecords,
): Promise<RestoredTasks> {
  const unheeded: string[] = [];
  for (const tombstone of tombstones)
    if (tombstone.tasks)
      unheeded.push(...(await restoreErasure(transaction, projectId, tombstone, tombstone.tasks)));
  return { ...(await restoreTasks(transaction, projectId, tasks, plans)), unheeded };
}

async function restoreTasks(
  transaction: Transaction,
  projectId: string,
  tasks: readonly RecordOf<"task">[],
  plans: readonly RecordOf<"plan">[],
): Promise<AddedTasks> {
  const tombstones = tasks.length + plans.length > 0 ? await tombstonesOf(transaction, [projectId]) : [];
  const forgotten = forgottenBy([
    ...tombstones.flatMap((tombstone) => tombstone.tasks ?? []),
    { lineIds: tasks.flatMap((task) => linesInSpans(task, tombstones)) },
  ]);
  return addToList(
    transaction,
    projectId,
    tasks.map((task) => withoutText(task, forgotten)),
    plans.flatMap(({ plan }) => (forgotten.has(plan.uid) ? [] : erasedPlan(plan, forgotten.touches))),
  );
}

/** An erasure names only the lines that the list had at the time. A backup may have others that it was meant for. */
function linesInSpans({ head, lines }: StoredTask, tombstones: readonly Tombstone[]): string[] {
  return tombstones.flatMap(({ at, tasks }) => {
    const span = tasks?.span;
    return lines
      .filter(({ line, machine }) => span && line.atMs < Date.parse(at) && isInSpan(span, machine, line.atMs))
      .map(({ line }) => lineKey(head.uid, line.id));
  });
}

/**
 * Stores a backup's erasure. A restore deletes nothing, so the erasure is stored without the tasks whose text is
 * here, which boards would otherwise erase. Their labels are returned for a warning.
 */
async function restoreErasure(
  transaction: Transaction,
  projectId: string,
  tombstone: Tombstone,
  erasure: Erasure,
): Promise<string[]> {
  if (await hasTombstone(transaction, projectId, tombstone.id)) return [];
  await lockList(transaction, projectId, { creates: true });
  const forgotten = forgottenBy([erasure]);
  const unheeded = new Map<string, string>();
  for await (const batch of storedTasks(transaction, projectId, touchedUids(erasure))) {
    for (const task of batch)
      if (!isDeepStrictEqual(withoutText(task, forgotten), task))
        unheeded.set(task.head.uid, taskLabel(task.head.number));
  }
  const heeded = (keys: string[]): string[] => keys.filter((key) => !unheeded.has(taskOfKey(key)));
  const absent = async (table: string, ids: string[]): Promise<string[]> => {
    const sql = `SELECT unnest($2::text[]) AS uid EXCEPT SELECT uid FROM ${table} WHERE project_id = $1`;
    return (await transaction.query<{ uid: string }>(sql, [projectId, ids])).map(({ uid }) => uid);
  };
  const tasks = {
    ...erasure,
    taskIds: heeded(erasure.taskIds),
    lineIds: heeded(erasure.lineIds),
    planIds: await absent("task_plans", erasure.planIds),
    messageIds: await absent("task_messages", erasure.messageIds),
  };
  await addTombstone(transaction, projectId, { ...tombstone, tasks });
  await announceErasure(transaction, projectId, tombstone.id);
  return [...unheeded.values()];
}
