// Adding tasks and editing their fields.

import type { Agent } from "../agents/agent.ts";
import type { Board } from "../board.ts";
import { randomId } from "../ids.ts";
import { TASKS_MAX } from "../limits.ts";
import { notify } from "../mail.ts";
import {
  cycleThrough,
  DEFAULT_FIELDS,
  fieldsOf,
  insertTask,
  nextNumber,
  type TaskFields,
  writeFields,
} from "./fields.ts";
import { forgottenOn } from "./forgotten.ts";
import { appendChange, type LogLine } from "./log.ts";
import type { TaskOutcome } from "./outcome.ts";
import { reloadTask, type Task, taskByNumber, taskLabel } from "./task.ts";

/** Changes to a task. A field that is left out keeps its value. */
export interface TaskEdit extends Partial<Omit<TaskFields, "after">> {
  /** The numbers of prerequisites to add. */
  after?: readonly number[];
  /** The numbers of prerequisites to remove. */
  notAfter?: readonly number[];
}

/** Returns the name of a new task's file. The name never changes, even if the title does. */
export type FileNamer = (number: number, uid: string) => string;

export interface TaskDraft extends TaskEdit {
  title: string;
  fileName: FileNamer;
}

export interface NewTask {
  uid: string;
  fields: TaskFields;
  fileName: FileNamer;
  reason: string;
}

export function addTask(board: Board, agent: Agent, draft: TaskDraft): TaskOutcome {
  return board.write(() => {
    const unknown = firstUnknown(board, draft);
    if (unknown !== undefined) return { kind: "unknown", number: unknown };
    const fields = applyEdit(board, DEFAULT_FIELDS, draft);
    return createTask(board, agent, { uid: randomId(), fields, fileName: draft.fileName, reason: "added" });
  });
}

/**
 * Adds a task without checking its prerequisites, so that tasks which are added together can wait for each
 * other in any order. The caller rules out cycles.
 */
export function createTask(
  board: Board,
  agent: Agent,
  { uid, fields, fileName, reason }: NewTask,
): TaskOutcome {
  return board.write(() => {
    // Tasks are never deleted, so the highest rowid is their count.
    if (board.number("SELECT max(rowid) FROM tasks") >= TASKS_MAX) return { kind: "too_many_tasks" };
    const number = nextNumber(board);
    const identity = { uid, number, filedAs: null, renumberedAtMs: null, fileName: fileName(number, uid) };
    const task = insertTask(board, identity, fields);
    return { kind: "ok", task: appendChange(board, task, { kind: "added", agent, to: "todo", reason }) };
  });
}

/** Edits a task, which any agent may do. */
export function editTask(board: Board, agent: Agent, number: number, edit: TaskEdit): TaskOutcome {
  return board.write(() => {
    const task = taskByNumber(board, number);
    const unknown = task ? firstUnknown(board, edit) : number;
    if (!task || unknown !== undefined) return { kind: "unknown", number: unknown ?? number };
    if (forgottenOn(board).has(task.uid)) return { kind: "forgotten", task };
    const wanted = applyEdit(board, fieldsOf(board, task), edit);
    const cycle = cycleThrough(board, task.uid, wanted.after);
    if (cycle) return { kind: "cycle", numbers: cycle.map((uid) => reloadTask(board, { uid }).number) };
    changeFields(board, agent, task, wanted);
    return { kind: "ok", task: reloadTask(board, task) };
  });
}

/**
 * Changes some of a task's fields, notifies its holder, and returns what people call the fields that changed.
 * The log line carries the new values, and there is none if nothing changed. The caller rules out cycles.
 */
export function changeFields(board: Board, agent: Agent, task: Task, wanted: Partial<TaskFields>): string[] {
  return board.write(() => {
    const before = fieldsOf(board, task);
    // The fields are read back before comparing, because writing redacts and trims them.
    const after = fieldsOf(board, writeFields(board, task.uid, { ...before, ...wanted }));
    const names = (Object.keys(after) as (keyof TaskFields)[]).filter(
      (name) => String(after[name]) !== String(before[name]),
    );
    if (names.length === 0) return [];
    const changed = names.map((name) => (name === "after" ? "prerequisites" : name));
    const reason = `changed the ${changed.join(", ")}`;
    if (task.holderId !== agent.id) notifyHolderOfEdit(board, task, { agent: agent.name, reason });
    const edit = Object.fromEntries(names.map((name) => [name, after[name]]));
    appendChange(board, task, { kind: "edited", agent, to: task.status, reason, edit });
    return changed;
  });
}

export function notifyHolderOfEdit(
  board: Board,
  { holderId, number }: Task,
  { agent, reason }: Pick<LogLine, "agent" | "reason">,
): void {
  if (holderId) notify(board, holderId, `${agent} ${reason} of ${taskLabel(number)}, which you hold.`);
}

/** Returns the first prerequisite number in `edit` that no task has. */
function firstUnknown(board: Board, { after = [], notAfter = [] }: TaskEdit): number | undefined {
  return [...after, ...notAfter].find((number) => !taskByNumber(board, number));
}

function applyEdit(board: Board, fields: TaskFields, edit: TaskEdit): TaskFields {
  const uids = (numbers: readonly number[] = []): string[] =>
    numbers.flatMap((number) => taskByNumber(board, number)?.uid ?? []);
  const dropped = uids(edit.notAfter);
  return {
    title: edit.title ?? fields.title,
    description: edit.description ?? fields.description,
    priority: edit.priority ?? fields.priority,
    issue: edit.issue === undefined ? fields.issue : edit.issue,
    after: [...fields.after, ...uids(edit.after)].filter((uid) => !dropped.includes(uid)),
  };
}
