// A task's editable fields: title, description, priority, issue and prerequisites. Its status and holder are
// not among them, since those follow from its log (see log.ts).

import type { Board } from "../board.ts";
import { erasedFields, FORGOTTEN } from "./erasure.ts";
import { forgottenOn } from "./forgotten.ts";
import { DEFAULT_PRIORITY, descriptionOf, PRIORITIES, type Priority, reloadTask, type Task } from "./task.ts";

export interface TaskFields {
  title: string;
  description: string;
  priority: Priority;
  issue: string | null;
  /** The uids of its prerequisites. */
  after: string[];
}

export const DEFAULT_FIELDS: TaskFields = {
  title: "Untitled",
  description: "",
  priority: DEFAULT_PRIORITY,
  issue: null,
  after: [],
};

/** What identifies a task. It is fixed when the task is first put on this board. */
export type TaskIdentity = Pick<Task, "uid" | "number" | "filedAs" | "renumberedAtMs" | "fileName">;

export function nextNumber(board: Board): number {
  return board.number("SELECT max(number) FROM tasks") + 1;
}

export function insertTask(board: Board, identity: TaskIdentity, fields: TaskFields): Task {
  board.run(
    `INSERT INTO tasks (uid, number, filed_as, renumbered_at, file_name, title, priority, description)
     VALUES (:uid, :number, :filedAs, :renumberedAtMs, :fileName, '', 0, '')`,
    identity,
  );
  return writeFields(board, identity.uid, fields);
}

export function fieldsOf(board: Board, task: Task): TaskFields {
  const { title, priority, issue, uid } = task;
  return {
    title,
    description: descriptionOf(board, task),
    priority,
    issue,
    after: prerequisiteUids(board, uid),
  };
}

export function writeFields(board: Board, uid: string, given: TaskFields): Task {
  const { redact } = board.runtime;
  const fields = forgottenOn(board).has(uid) ? erasedFields(given, FORGOTTEN) : given;
  board.run(
    "UPDATE tasks SET title = ?, description = ?, priority = ?, issue = ? WHERE uid = ?",
    redact(fields.title).replace(/\s+/g, " ").trim(),
    redact(fields.description).trim(),
    PRIORITIES.indexOf(fields.priority),
    fields.issue && redact(fields.issue),
    uid,
  );
  board.run("DELETE FROM prerequisites WHERE task_uid = ?", uid);
  for (const need of new Set(fields.after)) {
    board.run("INSERT INTO prerequisites (task_uid, needs_uid) VALUES (?, ?)", uid, need);
  }
  return reloadTask(board, { uid });
}

/**
 * Checks whether giving the task `uid` the prerequisites `needs` would make a cycle. If so, it returns the
 * cycle's uids, starting and ending with `uid`.
 */
export function cycleThrough(board: Board, uid: string, needs: readonly string[]): string[] | undefined {
  const cameFrom = new Map(needs.map((need) => [need, uid]));
  // A task that no other depends on cannot be in a cycle. This skips the search for each new task of a long
  // chain.
  if (!cameFrom.has(uid) && !board.get("SELECT 1 FROM prerequisites WHERE needs_uid = ?", uid))
    return undefined;
  // A breadth-first search: the loop also visits the keys that it adds to the map.
  for (const current of cameFrom.keys()) {
    if (cameFrom.has(uid)) break;
    for (const need of prerequisiteUids(board, current)) if (!cameFrom.has(need)) cameFrom.set(need, current);
  }
  if (!cameFrom.has(uid)) return undefined;
  const cycle = [uid];
  for (let step = cameFrom.get(uid); step && step !== uid; step = cameFrom.get(step)) cycle.push(step);
  return [...cycle, uid].reverse();
}

/**
 * Drops prerequisites that would form a cycle. One clone may have put A after B, and another B after A. The
 * order that this board had first is kept.
 */
export function withoutCycles(board: Board, uid: string, fields: TaskFields): TaskFields {
  return { ...fields, after: fields.after.filter((need) => !cycleThrough(board, uid, [need])) };
}

function prerequisiteUids(board: Board, uid: string): string[] {
  const sql = "SELECT needs_uid AS need FROM prerequisites WHERE task_uid = ? ORDER BY needs_uid";
  return board.all<{ need: string }>(sql, uid).map(({ need }) => need);
}
