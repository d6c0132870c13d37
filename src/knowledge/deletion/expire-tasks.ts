// Retention's rules for the team's lists of tasks. None of them is a change that boards fetch: a board keeps the
// copy that it has, and only a new one gets stubs.
import { DIGEST_PREFIX, EXPIRED } from "../../../coord/tasks/erasure.ts";
import { DAY } from "../../core/time/duration.ts";
import type { Transaction } from "../drivers/database.ts";
import { SHARED_TASKS } from "../limits.ts";
import type { RetentionDays } from "../model/retention.ts";
import { eraseTexts } from "../tasks/stored.ts";

const msAgo = (days: number): string => `extract(epoch FROM now()) * 1000 - ${Math.trunc(days) * DAY}`;

/** A board that imports a plan again sends all of its entries, also those of tasks that have expired. */
const PLANNED_WITH_TEXT = `SELECT project_id, entry ->> 'uid'
  FROM task_plans, jsonb_array_elements(plan -> 'tasks') AS entry
  WHERE NOT starts_with(entry #>> '{snapshot,title}', '${DIGEST_PREFIX}')`;

export const TASK_RULES = {
  tasks: {
    isOfList: true,
    due: ({ tasks }: Required<RetentionDays>) => `SELECT project_id, uid AS key FROM tasks
      WHERE state ->> 'status' = 'done' AND logged_ms < ${msAgo(tasks)}
        AND (expired_number < change_number OR (project_id, uid) IN (${PLANNED_WITH_TEXT}))`,
    async remove(transaction: Transaction, projectId: string, uids: string[]): Promise<void> {
      await eraseTexts(transaction, projectId, { taskIds: uids, lineIds: [] }, EXPIRED);
      await transaction.query(
        "UPDATE tasks SET expired_number = change_number WHERE project_id = $1 AND uid = ANY($2)",
        [projectId, uids],
      );
    },
  },
  messages: {
    due: () => `SELECT project_id, uid AS key FROM task_messages
      WHERE at < now() - make_interval(days => ${SHARED_TASKS.keptDays})`,
    remove: (transaction: Transaction, projectId: string, uids: string[]) =>
      transaction.query("DELETE FROM task_messages WHERE project_id = $1 AND uid = ANY($2)", [
        projectId,
        uids,
      ]),
  },
  // The row stays, because a board that has been away must still learn that this lease has run out.
  rosters: {
    isOfList: true,
    due: () => `SELECT project_id, id AS key FROM task_boards
      WHERE agents != '[]' AND renewed_ms + lease_ms < ${msAgo(SHARED_TASKS.keptDays)}`,
    remove: (transaction: Transaction, projectId: string, ids: string[]) =>
      transaction.query(
        "UPDATE task_boards SET agents = '[]', roster_ms = 0 WHERE project_id = $1 AND id = ANY($2)",
        [projectId, ids],
      ),
  },
};
