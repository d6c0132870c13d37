// Adds whole tasks and plans to a list that may be in use, for a restore and for merging projects. Boards fetch
// them as one more change.

import type { SharedLine, TaskHead } from "../../../coord/sharing/protocol.ts";
import { fieldsAfter, inLogOrder, replayLog } from "../../../coord/tasks/log.ts";
import type { SharedPlan } from "../../../coord/tasks/plans.ts";
import { queryRow, type Transaction } from "../drivers/database.ts";
import { SHARED_TASKS } from "../limits.ts";
import type { RestoredTasks } from "../model/backup-records.ts";
import type { StoredTask } from "../model/task-records.ts";
import { leaseToRestoredHolder, markChanged } from "./leases.ts";
import { asJsonList, type ListState, loadForChange, saveList } from "./list-state.ts";

export type AddedTasks = Omit<RestoredTasks, "unheeded">;

interface Present {
  heads: { head: TaskHead }[];
  plans: { uid: string }[];
  lastNumber: number;
}

const PRESENT = `SELECT
  ${asJsonList("SELECT head FROM tasks WHERE project_id = $1 AND (uid = ANY($2) OR number = ANY($3))")} AS heads,
  ${asJsonList("SELECT uid FROM task_plans WHERE project_id = $1")} AS plans,
  (SELECT coalesce(max(number), 0) FROM tasks WHERE project_id = $1) AS "lastNumber"`;

/** It adds only what the list lacks, so it is safe to repeat. */
export async function addToList(
  transaction: Transaction,
  projectId: string,
  tasks: readonly StoredTask[],
  plans: readonly SharedPlan[],
): Promise<AddedTasks> {
  const added = { tasks: 0, renumbered: 0 };
  if (tasks.length + plans.length === 0) return added;
  const uids = tasks.map(({ head }) => head.uid);
  const list = await loadForChange(transaction, projectId, uids);
  const numbers = tasks.map(({ head }) => head.number);
  const present = await queryRow<Present>(transaction, PRESENT, [projectId, uids, numbers]);
  const heads = new Map(present.heads.map(({ head }) => [head.uid, head]));
  const taken = new Set(present.heads.map(({ head }) => head.number));
  let lastNumber = Math.max(present.lastNumber, ...numbers, ...tasks.map((task) => task.lastNumber));

  for (const task of tasks) {
    const { uid, number, filedAs } = task.head;
    const known = heads.get(uid);
    if (known) {
      addLines(list, known, task);
      continue;
    }
    // As with task files, the newcomer gives way, and keeps its file.
    const isDisplaced = taken.has(number);
    const head = isDisplaced ? { ...task.head, number: ++lastNumber, filedAs: filedAs ?? number } : task.head;
    heads.set(uid, head);
    taken.add(head.number);
    addLines(list, head, task);
    added.tasks++;
    added.renumbered += Number(isDisplaced);
  }
  const knownPlans = new Set(present.plans.map(({ uid }) => uid));
  list.added.plans = plans.filter(({ uid }) => !knownPlans.has(uid));
  if (list.added.plans.length > 0) markEdited(list);
  await saveList(transaction, projectId, list);
  return added;
}

/** The lines may belong anywhere in the log, so all of it is replayed. */
function addLines(list: ListState, head: TaskHead, { lines, leaseMs }: StoredTask): void {
  const { uid, number } = head;
  const before = list.tasks.get(uid);
  const byId = new Map<string, SharedLine>(list.logs.get(uid)?.map((line) => [line.id, line]));
  const knownCount = byId.size;
  let hasEdits = false;
  for (const { line: given, ...origin } of lines) {
    if (byId.has(given.id)) continue;
    const line = { ...given, taskUid: uid };
    byId.set(line.id, line);
    list.added.lines.push({ ...origin, line });
    hasEdits ||= line.edit !== null;
  }
  if (before && byId.size === knownCount) return;

  const log = inLogOrder([...byId.values()]);
  const state = replayLog(log);
  // The list keeps its own prerequisites, since those of two histories together could make a cycle.
  const fields =
    before && hasEdits ? { ...fieldsAfter(head.fields, log), after: head.fields.after } : head.fields;
  list.logs.set(uid, log);
  list.tasks.set(uid, {
    ...{ uid, number, head: { ...head, fields }, state },
    ...{ loggedMs: log.at(-1)?.atMs ?? 0, changeNumber: list.nextNumber },
  });
  markEdited(list);
  if (state.holderId)
    leaseToRestoredHolder(list, state.holderId, { leaseMs: leaseMs ?? SHARED_TASKS.unknownLeaseMs });
}

function markEdited(list: ListState): void {
  list.header.editedNumber = list.nextNumber;
  markChanged(list, "announced");
}
