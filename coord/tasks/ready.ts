// Which tasks can be claimed, and in what order. A task is ready when all its prerequisites are done, it is
// neither blocked nor done, and no live agent holds it.
import { isLiveAgent } from "../agents/liveness.ts";
import type { Board } from "../board.ts";
import { openPrerequisites, selectTasks, type Task, type TaskStatus } from "./task.ts";

const NEEDS =
  "SELECT 1 FROM prerequisites JOIN tasks AS need ON need.uid = needs_uid WHERE task_uid = tasks.uid";
const IS_UNBLOCKED = `NOT EXISTS (${NEEDS} AND need.status != 'done')`;
const LACKS_WORK = `EXISTS (${NEEDS} AND need.uid IN (SELECT value FROM json_each(:lacking)))`;
const REMOTE_STATE = "(SELECT remote ->> 'state' FROM agents WHERE id = holder_id)";
/** Its holder works on another board, with which this one no longer shares its tasks. */
const HAS_UNKNOWN_HOLDER = `${REMOTE_STATE} IS 'unknown'`;
/** This only spares asking about each of a large team's holders in turn. */
const MAY_BE_FREE = `${REMOTE_STATE} IS NOT 'active'`;

interface Candidate {
  number: number;
  priority: number;
  holderId: string | null;
  /** 1 if the caller's HEAD lacks the work of one of its prerequisites. */
  lacksWork: number;
  /** 1 if it is `doing` in another clone. */
  isElsewhere: number;
}

export function isReady(board: Board, task: Task): boolean {
  if (task.status === "done" || task.status === "blocked" || openPrerequisites(task).length > 0) return false;
  return task.holderId === null || !isLiveAgent(board, task.holderId);
}

/**
 * Returns the number of the task that `claim --next` takes. In order of importance, it prefers:
 * 1. a task that no other clone is doing;
 * 2. one with no prerequisite in `lacking`, the uids of tasks whose work the caller's HEAD lacks;
 * 3. a higher priority;
 * 4. one that a stale or gone agent left half done;
 * 5. the oldest.
 */
export function bestReadyTask(board: Board, lacking: readonly string[]): number | undefined {
  const select = (clause: string): Candidate[] =>
    board.all<Candidate>(
      `SELECT number, priority, holder_id AS holderId, ${LACKS_WORK} AS lacksWork,
         status = 'doing' AND (holder_id IS NULL OR ${HAS_UNKNOWN_HOLDER}) AS isElsewhere
       FROM tasks WHERE ${IS_UNBLOCKED} AND ${clause}`,
      { lacking: JSON.stringify(lacking) },
    );
  // This ORDER BY matches an index, so SQLite stops at the first match however many tasks there are.
  const firstWhere = (test: string): Candidate[] =>
    select(`status = 'todo' AND ${test} ORDER BY priority, number LIMIT 1`);
  const fresh = [...firstWhere("NOT lacksWork"), ...(lacking.length > 0 ? firstWhere("lacksWork") : [])];

  const ranked = [...select(`status = 'doing' AND ${MAY_BE_FREE}`), ...fresh].sort(
    (a, b) =>
      a.isElsewhere - b.isElsewhere ||
      a.lacksWork - b.lacksWork ||
      a.priority - b.priority ||
      Number(b.holderId !== null) - Number(a.holderId !== null) ||
      a.number - b.number,
  );
  return ranked.find(({ holderId }) => holderId === null || !isLiveAgent(board, holderId))?.number;
}

/**
 * Returns the numbers of the best ready tasks with the status `todo`, in the order of `bestReadyTask`. With
 * "independent" they end before the first that has prerequisites, whose place only git can tell.
 */
export function bestReadyTodos(
  board: Board,
  known: { lacking: readonly string[] } | "independent",
  limit: number,
): number[] {
  const lacking = known === "independent" ? [] : known.lacking;
  const firstWhere = (test: string) =>
    board.all<{ number: number; hasNeeds: number }>(
      `SELECT number, EXISTS (${NEEDS}) AS hasNeeds FROM tasks WHERE status = 'todo' AND ${IS_UNBLOCKED} AND ${test}
       ORDER BY priority, number LIMIT +:limit`,
      { lacking: JSON.stringify(lacking), limit },
    );
  const ranked =
    lacking.length > 0 ? [...firstWhere(`NOT ${LACKS_WORK}`), ...firstWhere(LACKS_WORK)] : firstWhere("true");
  const end = known === "independent" ? ranked.findIndex(({ hasNeeds }) => hasNeeds) : -1;
  return ranked.slice(0, end < 0 ? limit : end).map(({ number }) => number);
}

/** Counts the ready tasks with the status `todo`, up to `countMax`. */
export function readyCount(board: Board, countMax: number): number {
  const ready = `SELECT 1 FROM tasks WHERE status = 'todo' AND ${IS_UNBLOCKED} LIMIT +?`;
  return board.number(`SELECT count(*) FROM (${ready})`, countMax);
}

/**
 * Returns the open tasks that one screen of `status` can need, without reading them all. These are every
 * doing, blocked or renumbered task, and the first `todoMax` that are to do: ready ones first, then by
 * priority.
 */
export function topOpenTasks(board: Board, todoMax: number): Task[] {
  const firstTodo = (test: string, limit: number): Task[] =>
    selectTasks(
      board,
      `WHERE uid IN (SELECT uid FROM tasks WHERE status = 'todo' AND ${test} ORDER BY priority, number LIMIT +?)`,
      limit,
    );
  const ready = firstTodo(IS_UNBLOCKED, todoMax);
  const tasks = [
    ...ready,
    ...firstTodo(`NOT ${IS_UNBLOCKED}`, todoMax - ready.length),
    ...selectTasks(board, "WHERE status IN ('doing', 'blocked')"),
    ...selectTasks(board, "WHERE filed_as IS NOT NULL").filter(({ status }) => status === "todo"),
  ];
  return [...new Map(tasks.map((task) => [task.uid, task])).values()].sort((a, b) => a.number - b.number);
}

/**
 * Returns the ready tasks that were begun in this worktree, and then released or left by a stale or gone
 * agent.
 */
export function unfinishedIn(board: Board, worktree: string): Task[] {
  const lastWorktree = `SELECT worktree FROM task_log WHERE task_uid = tasks.uid AND kind IN ('claimed', 'released')
    ORDER BY at DESC LIMIT 1`;
  const begun = selectTasks(
    board,
    `WHERE status IN ('todo', 'doing') AND fence > 0 AND coalesce(agents.worktree, (${lastWorktree})) = ? ORDER BY number`,
    worktree,
  );
  return begun.filter((task) => isReady(board, task));
}

/**
 * Returns up to `limit` finished tasks that can affect the choice of `claim --next`: the prerequisites of
 * tasks in progress and of the first ready ones. The caller asks git which of them its HEAD lacks.
 */
export function finishedPrerequisites(board: Board, limit: number): Task[] {
  const first = (status: TaskStatus): string =>
    `SELECT * FROM (SELECT uid FROM tasks WHERE status = '${status}' AND ${IS_UNBLOCKED} ORDER BY priority, number LIMIT +:limit)`;
  return selectTasks(
    board,
    `WHERE uid IN (
       SELECT needs_uid FROM (${first("doing")} UNION ALL ${first("todo")}) CROSS JOIN prerequisites ON task_uid = uid
       LIMIT +:limit
     )`,
    { limit },
  );
}

/** Returns the best ready task with the status `todo`, leaving out those whose uids are in `except`. */
export function firstReadyTodo(board: Board, except: readonly string[]): Task | undefined {
  const first = `SELECT uid FROM tasks WHERE status = 'todo' AND ${IS_UNBLOCKED}
    AND uid NOT IN (SELECT value FROM json_each(?)) ORDER BY priority, number LIMIT 1`;
  return selectTasks(board, `WHERE uid = (${first})`, JSON.stringify(except))[0];
}
