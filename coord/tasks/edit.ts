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
import { appendChange } from "./log.ts";
import type { TaskOutcome } from "./outcome.ts";
import { reloaded, taskByNumber, taskLabel } from "./task.ts";

/** Fields as a caller gives them: prerequisites by number, and what is left out stays as it is. */
export interface TaskEdit extends Partial<Omit<TaskFields, "after">> {
  after?: readonly number[];
  notAfter?: readonly number[];
}

export interface TaskDraft extends TaskEdit {
  title: string;
  /** Names its file for good, whatever the title becomes. */
  fileName(number: number, uid: string): string;
}

export function addTask(board: Board, agent: Agent, draft: TaskDraft): TaskOutcome {
  return board.write(() => {
    // Tasks are never deleted, so the last row's id is their count.
    if (board.number("SELECT max(rowid) FROM tasks") >= TASKS_MAX) return { kind: "too_many_tasks" };
    const unknown = firstUnknown(board, draft);
    if (unknown !== undefined) return { kind: "unknown", number: unknown };
    const [uid, number] = [randomId(), nextNumber(board)];
    const place = { uid, number, filedAs: null, renumberedAtMs: null, fileName: draft.fileName(number, uid) };
    const task = insertTask(board, place, edited(board, DEFAULT_FIELDS, draft));
    return {
      kind: "ok",
      task: appendChange(board, task, { kind: "added", agent, to: "todo", reason: "added" }),
    };
  });
}

/** Anybody may edit a task, and its holder is told. */
export function editTask(board: Board, agent: Agent, number: number, edit: TaskEdit): TaskOutcome {
  return board.write(() => {
    const task = taskByNumber(board, number);
    const unknown = task ? firstUnknown(board, edit) : number;
    if (!task || unknown !== undefined) return { kind: "unknown", number: unknown ?? number };
    const before = fieldsOf(board, task);
    const wanted = edited(board, before, edit);
    const cycle = cycleThrough(board, task.uid, wanted.after);
    if (cycle) return { kind: "cycle", numbers: cycle.map((uid) => reloaded(board, { uid }).number) };

    const after = fieldsOf(board, writeFields(board, task.uid, wanted));
    const names = (Object.keys(after) as (keyof TaskFields)[]).filter(
      (name) => String(after[name]) !== String(before[name]),
    );
    if (names.length === 0) return { kind: "ok", task };
    const what = names.map((name) => (name === "after" ? "prerequisites" : name)).join(", ");
    const values = Object.fromEntries(names.map((name) => [name, after[name]]));
    if (task.holderId && task.holderId !== agent.id) {
      notify(
        board,
        task.holderId,
        `${agent.name} changed the ${what} of ${taskLabel(number)}, which you hold.`,
      );
    }
    return {
      kind: "ok",
      task: appendChange(board, task, {
        kind: "edited",
        agent,
        to: task.status,
        reason: `changed the ${what}`,
        edit: values,
      }),
    };
  });
}

function firstUnknown(board: Board, { after = [], notAfter = [] }: TaskEdit): number | undefined {
  return [...after, ...notAfter].find((number) => !taskByNumber(board, number));
}

function edited(board: Board, fields: TaskFields, edit: TaskEdit): TaskFields {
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
