// Takes in tasks from files. That adds log lines and never removes one, so no checkout undoes anything.
import type { Board } from "../board.ts";
import { notify } from "../mail.ts";
import { cycleThrough, fieldsOf, insertTask, nextNumber, type TaskFields, writeFields } from "./fields.ts";
import { appendLines, fieldsAfter, type LogLine, logOf } from "./log.ts";
import { type Task, taskByNumber, taskByUid, taskLabel } from "./task.ts";

export interface FiledTask {
  uid: string;
  number: number;
  fileName: string;
  /** As the head of its file has them. The log's edits come on top. */
  fields: TaskFields;
  log: LogLine[];
}

/** Returns the tasks that had to take another number. */
export function absorbTasks(board: Board, filed: readonly FiledTask[]): Task[] {
  return board.write(({ wallMs }) => {
    // The older of two keeps the number, so that fresh clones agree, whatever their locales.
    const oldestFirst = filed.toSorted(
      (a, b) => a.number - b.number || bornAtMs(a) - bornAtMs(b) || (a.uid < b.uid ? -1 : 1),
    );
    const displaced: FiledTask[] = [];
    for (const one of oldestFirst) {
      const known = taskByUid(board, one.uid);
      if (known) update(board, known, one);
      else if (taskByNumber(board, one.number)) displaced.push(one);
      else insert(board, one, { number: one.number, filedAs: null, renumberedAtMs: null });
    }
    // Only now, or one of these would take the number of a file that was still to come.
    return displaced.flatMap((one) =>
      taskByUid(board, one.uid)
        ? []
        : insert(board, one, { number: nextNumber(board), filedAs: one.number, renumberedAtMs: wallMs }),
    );
  });
}

function bornAtMs({ log }: FiledTask): number {
  return log.find(({ kind }) => kind === "added")?.atMs ?? 0;
}

function insert(
  board: Board,
  one: FiledTask,
  place: Pick<Task, "number" | "filedAs" | "renumberedAtMs">,
): Task {
  const task = insertTask(
    board,
    { ...place, uid: one.uid, fileName: one.fileName },
    withoutCycles(board, one.uid, fieldsAfter(one.fields, one.log)),
  );
  return appendLines(board, task, one.log);
}

function update(board: Board, task: Task, one: FiledTask): void {
  const log = logOf(board, task);
  const known = new Set(log.map(({ id }) => id));
  const news = one.log.filter(({ id }) => !known.has(id));
  if (news.length === 0) return;
  if (news.some(({ edit }) => edit)) {
    const fields = fieldsAfter(fieldsOf(board, task), [...log, ...news]);
    writeFields(board, task.uid, withoutCycles(board, task.uid, fields));
  }
  const { holderId } = appendLines(board, task, news);
  if (task.holderId && holderId !== task.holderId) {
    notify(
      board,
      task.holderId,
      `${taskLabel(task.number)} was ended in another clone, as its file shows. Stop your work on it.`,
    );
  }
}

/** Two clones may each have ordered two tasks their own way. The order that was here first stays. */
function withoutCycles(board: Board, uid: string, fields: TaskFields): TaskFields {
  return { ...fields, after: fields.after.filter((need) => !cycleThrough(board, uid, [need])) };
}
