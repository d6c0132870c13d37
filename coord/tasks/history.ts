// Reads the logs of all tasks together: what has happened to them lately, and where each was worked on.
import type { Board } from "../board.ts";
import type { HistoryQuery } from "../history.ts";
import type { LogLine } from "./log.ts";
import type { Task, TaskStatus } from "./task.ts";

export const MOVE_KINDS = ["claim", "takeover", "release", "block", "update", "finish", "cancel"] as const;

/** A line of a task's log that sets its status or its holder. */
export interface TaskMove {
  kind: (typeof MOVE_KINDS)[number];
  atMs: number;
  agent: string;
  number: number;
  title: string;
  /** The status that the line sets. */
  status: TaskStatus;
  reason: string;
}

/** Returns the moves newest first. A claim of a task that was `doing` already is a takeover. */
export function taskMoves(board: Board, query: HistoryQuery): TaskMove[] {
  return board.all<TaskMove>(
    `SELECT * FROM (
       SELECT at AS atMs, agent, number, title, to_status AS status, reason, CASE kind
           WHEN 'claimed' THEN iif(from_status = 'doing', 'takeover', 'claim')
           WHEN 'released' THEN 'release'
           WHEN 'updated' THEN iif(to_status = 'blocked', 'block', 'update')
           WHEN 'finished' THEN 'finish'
           WHEN 'cancelled' THEN 'cancel'
         END AS kind
       FROM task_log CROSS JOIN tasks ON uid = task_uid
     )
     WHERE atMs >= :sinceMs AND kind IN (SELECT value FROM json_each(:kinds))
     ORDER BY atMs DESC LIMIT +:limit`,
    { ...query, kinds: JSON.stringify(query.kinds) },
  );
}

/** When a task other than `except` was last finished in this worktree, or 0 if none was. */
export function lastFinishedAtMs(board: Board, worktree: string, except: Task): number {
  return board.number(
    `SELECT at FROM task_log WHERE kind = 'finished' AND worktree = ? AND task_uid != ?
     ORDER BY at DESC LIMIT 1`,
    worktree,
    except.uid,
  );
}

export type TaskPlace = Pick<LogLine, "atMs" | "worktree" | "branch">;

/**
 * Returns, by uid, where each task was last changed by its last holder, if that works on this board.
 */
export function taskPlaces(board: Board): Map<string, TaskPlace> {
  // With max(), SQLite takes the other columns from the row that has the maximum.
  const rows = board.all<TaskPlace & { uid: string }>(
    `SELECT task_uid AS uid, max(at) AS atMs, worktree, branch FROM task_log
     JOIN (SELECT task_uid, agent_id, max(at) FROM task_log WHERE kind = 'claimed' GROUP BY task_uid)
       USING (task_uid, agent_id)
     WHERE kind != 'edited' AND agent_id NOT IN (SELECT id FROM agents WHERE remote IS NOT NULL) GROUP BY task_uid`,
  );
  return new Map(rows.map(({ uid, ...place }) => [uid, place]));
}
