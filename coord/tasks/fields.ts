// What a task says, as opposed to how it stands.

import type { Board } from "../board.ts";
import { DEFAULT_PRIORITY, descriptionOf, PRIORITIES, type Priority, reloaded, type Task } from "./task.ts";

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

export type TaskPlace = Pick<Task, "uid" | "number" | "filedAs" | "renumberedAtMs" | "fileName">;

export function nextNumber(board: Board): number {
  return board.number("SELECT max(number) FROM tasks") + 1;
}

export function insertTask(board: Board, place: TaskPlace, fields: TaskFields): Task {
  board.run(
    `INSERT INTO tasks (uid, number, filed_as, renumbered_at, file_name, title, priority, description)
     VALUES (:uid, :number, :filedAs, :renumberedAtMs, :fileName, '', 0, '')`,
    place,
  );
  return writeFields(board, place.uid, fields);
}

export function fieldsOf(board: Board, task: Task): TaskFields {
  const { title, priority, issue, uid } = task;
  return { title, description: descriptionOf(board, task), priority, issue, after: needsOf(board, uid) };
}

export function writeFields(board: Board, uid: string, fields: TaskFields): Task {
  const { redact } = board.surroundings;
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
  return reloaded(board, { uid });
}

/** The uids from `uid` round to itself, if coming after `needs` would close a circle. */
export function cycleThrough(board: Board, uid: string, needs: readonly string[]): string[] | undefined {
  const cameFrom = new Map(needs.map((need) => [need, uid]));
  // Nothing can lead back to a task that nothing needs, which spares a long chain of new tasks the walk.
  if (!cameFrom.has(uid) && !board.get("SELECT 1 FROM prerequisites WHERE needs_uid = ?", uid))
    return undefined;
  for (const current of cameFrom.keys()) {
    if (cameFrom.has(uid)) break;
    for (const need of needsOf(board, current)) if (!cameFrom.has(need)) cameFrom.set(need, current);
  }
  if (!cameFrom.has(uid)) return undefined;
  const cycle = [uid];
  for (let step = cameFrom.get(uid); step && step !== uid; step = cameFrom.get(step)) cycle.push(step);
  return [...cycle, uid].reverse();
}

function needsOf(board: Board, uid: string): string[] {
  const sql = "SELECT needs_uid AS need FROM prerequisites WHERE task_uid = ? ORDER BY needs_uid";
  return board.all<{ need: string }>(sql, uid).map(({ need }) => need);
}
