// The task record, and the queries that read tasks from the board.
import type { Board } from "../board.ts";

export const TASK_STATUSES = ["todo", "doing", "done", "blocked"] as const;
/** The board stores a priority as its index in this list, so the order must not change. */
export const PRIORITIES = ["urgent", "high", "normal", "low"] as const;
export const DEFAULT_PRIORITY = "normal";

export type TaskStatus = (typeof TASK_STATUSES)[number];
export type Priority = (typeof PRIORITIES)[number];

export interface Task {
  /** A random id, which is the same in every clone. */
  uid: string;
  /** The number in its label, such as 7 for T-007. It can differ between clones. */
  number: number;
  /** The number in its task file, if another task already had that number on this board. */
  filedAs: number | null;
  renumberedAtMs: number | null;
  fileName: string;
  title: string;
  priority: Priority;
  issue: string | null;
  status: TaskStatus;
  /** True if it was closed without being carried out. Its status is then `done`. */
  cancelled: boolean;
  /** Null if nobody holds it. That includes a task that a task file or a plan shows as `doing`. */
  holderId: string | null;
  holder: string | null;
  /** A fencing token. It rises with each new holder, so that work under an older claim can be told apart. */
  fence: number;
  prerequisites: Prerequisite[];
}

export interface Prerequisite {
  uid: string;
  number: number;
  status: TaskStatus;
}

interface TaskRow extends Omit<Task, "priority" | "cancelled" | "prerequisites"> {
  priority: number;
  cancelled: number;
  prerequisites: string;
}

const SELECT_TASKS = `SELECT uid, number, filed_as AS filedAs, renumbered_at AS renumberedAtMs, file_name AS fileName,
    title, priority, issue, status, cancelled, holder_id AS holderId, agents.name AS holder, fence,
    (SELECT json_group_array(json_object('uid', need.uid, 'number', need.number, 'status', need.status) ORDER BY need.number)
     FROM prerequisites JOIN tasks AS need ON need.uid = needs_uid WHERE task_uid = tasks.uid) AS prerequisites
  FROM tasks LEFT JOIN agents ON agents.id = holder_id`;

export function taskLabel(number: number): string {
  return `T-${String(number).padStart(3, "0")}`;
}

export function selectTasks(board: Board, clause: string, ...parameters: unknown[]): Task[] {
  return board.all<TaskRow>(`${SELECT_TASKS} ${clause}`, ...parameters).map((row) => ({
    ...row,
    priority: PRIORITIES[row.priority] ?? DEFAULT_PRIORITY,
    cancelled: row.cancelled === 1,
    prerequisites: JSON.parse(row.prerequisites) as Prerequisite[],
  }));
}

export function taskByNumber(board: Board, number: number): Task | undefined {
  return selectTasks(board, "WHERE number = ?", number)[0];
}

export function taskByUid(board: Board, uid: string): Task | undefined {
  return selectTasks(board, "WHERE uid = ?", uid)[0];
}

/** Reads a task again. Tasks are never deleted, so a missing one is a bug. */
export function reloadTask(board: Board, { uid }: Pick<Task, "uid">): Task {
  const task = taskByUid(board, uid);
  if (!task) throw new Error(`task ${uid} is not on the board`);
  return task;
}

export function allTasks(board: Board): Task[] {
  return selectTasks(board, "ORDER BY number");
}

export function openTasks(board: Board): Task[] {
  return selectTasks(board, "WHERE status IN ('todo', 'doing', 'blocked') ORDER BY number");
}

export function tasksHeldBy(board: Board, agentId: string): Task[] {
  return selectTasks(board, "WHERE holder_id = ? ORDER BY number", agentId);
}

export function dependentsOf(board: Board, { uid }: Task): Task[] {
  return selectTasks(
    board,
    "WHERE uid IN (SELECT task_uid FROM prerequisites WHERE needs_uid = ?) ORDER BY number",
    uid,
  );
}

export function taskCount(board: Board, status: TaskStatus): number {
  return board.number("SELECT count(*) FROM tasks WHERE status = ?", status);
}

/** Reads a task's description. It is not part of `Task`, because it is long and lists do not need it. */
export function descriptionOf(board: Board, { uid }: Task): string {
  return (
    board.get<{ description: string }>("SELECT description FROM tasks WHERE uid = ?", uid)?.description ?? ""
  );
}

export function openPrerequisites({ prerequisites }: Task): Prerequisite[] {
  return prerequisites.filter(({ status }) => status !== "done");
}

export function hasOpenTasks(board: Board): boolean {
  return board.get("SELECT 1 FROM tasks WHERE status IN ('todo', 'doing')") !== undefined;
}
