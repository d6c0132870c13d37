// Moves one project's shared tasks into another's list. The boards of the project that ends find a list with
// another id, fetch all of it, and so learn their tasks' new numbers. Their claims and leases go on.
import { tombstonesOf } from "../deletion/tombstones.ts";
import type { Transaction } from "../drivers/database.ts";
import { addToList } from "../tasks/add-stored.ts";
import { markChanged } from "../tasks/leases.ts";
import { loadForChange, lockList, saveList } from "../tasks/list-state.ts";
import { eraseTexts, storedPlans, storedTasks } from "../tasks/stored.ts";

/** A board that has been in both lists keeps the row that it renewed last. */
const DROP_SUPERSEDED = `DELETE FROM task_boards AS ours USING task_boards AS theirs
  WHERE theirs.project_id = $1 AND ours.project_id = $2 AND ours.id = theirs.id AND theirs.renewed_ms > ours.renewed_ms`;

/** $1 is the project that ends, $2 the one that takes over, and $3 the number of this change in its list. */
const MOVES = [
  `UPDATE task_boards SET project_id = $2, change_number = $3, told_number = NULL
   WHERE project_id = $1 AND id NOT IN (SELECT id FROM task_boards WHERE project_id = $2)`,
  `UPDATE task_messages SET project_id = $2, change_number = $3
   WHERE project_id = $1 AND uid NOT IN (SELECT uid FROM task_messages WHERE project_id = $2)`,
  // The span of an erasure was meant for $1, and must not erase what the boards of $2 have written.
  `INSERT INTO tombstones SELECT $2, id || '-merged', at, NULL, fix_ids, tasks - 'span', $3
   FROM tombstones WHERE scope_id = $1 AND tasks IS NOT NULL ON CONFLICT DO NOTHING`,
  `UPDATE task_lists SET erased_number = $3
   WHERE project_id = $2 AND EXISTS (SELECT FROM tombstones WHERE scope_id = $1 AND tasks IS NOT NULL)`,
];

const TABLES = ["task_messages", "task_plans", "task_log", "tasks", "task_boards", "task_lists"];

/** The caller holds the locks of both projects, and has not yet marked one as merged. */
export async function mergeLists(transaction: Transaction, fromId: string, intoId: string): Promise<void> {
  if (!(await lockList(transaction, fromId, { creates: false }))) return;
  const list = await loadForChange(transaction, intoId, []);
  markChanged(list, "announced");
  await saveList(transaction, intoId, list);
  await transaction.query(DROP_SUPERSEDED, [fromId, intoId]);
  for (const step of MOVES) await transaction.query(step, [fromId, intoId, list.nextNumber]);

  for await (const tasks of storedTasks(transaction, fromId)) await addToList(transaction, intoId, tasks, []);
  await addToList(transaction, intoId, [], await storedPlans(transaction, fromId));
  // Task files can have brought one task to both lists, of which only one has forgotten it.
  for (const { tasks } of await tombstonesOf(transaction, [intoId]))
    if (tasks) await eraseTexts(transaction, intoId, tasks);
  for (const table of TABLES) await transaction.query(`DELETE FROM ${table} WHERE project_id = $1`, [fromId]);
}
