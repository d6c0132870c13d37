// Merges tasks that were read from task files into the board. A merge adds log lines and never removes one,
// so checking out an older version of a file cannot undo a change.

import type { Board } from "../board.ts";
import { notify } from "../mail.ts";
import { eraseForgottenText, eraseNewlyFiled } from "./erase.ts";
import { fieldsOf, insertTask, nextNumber, type TaskFields, withoutCycles, writeFields } from "./fields.ts";
import { appendLines, fieldsAfter, type LogLine, logOf } from "./log.ts";
import { type Task, taskByNumber, taskByUid, taskLabel } from "./task.ts";

/** A task as its Markdown file describes it. */
export interface TaskFromFile {
  uid: string;
  number: number;
  fileName: string;
  /** The fields in the file's head. Edits in the log override them. */
  fields: TaskFields;
  log: LogLine[];
}

/**
 * Adds new tasks, and new log lines of known ones. Tasks are matched by uid. If another task already has a
 * new task's number, the new one gets the next free number. Returns the tasks that were renumbered.
 */
export function mergeTasksFromFiles(board: Board, filed: readonly TaskFromFile[]): Task[] {
  return board.write(({ wallMs }) => {
    // When two files have one number, the older task keeps it. The order does not depend on the locale, so
    // all fresh clones assign the same numbers.
    const oldestFirst = filed.toSorted(
      (a, b) => a.number - b.number || addedAtMs(a) - addedAtMs(b) || (a.uid < b.uid ? -1 : 1),
    );
    const displaced: TaskFromFile[] = [];
    for (const incoming of oldestFirst) {
      const known = taskByUid(board, incoming.uid);
      if (known) update(board, known, incoming);
      else if (taskByNumber(board, incoming.number)) displaced.push(incoming);
      else insert(board, incoming, { number: incoming.number, filedAs: null, renumberedAtMs: null });
    }
    // Renumbering comes last, or a task could take a number that a later file in the list already has.
    return displaced.flatMap((incoming) =>
      taskByUid(board, incoming.uid)
        ? []
        : insert(board, incoming, {
            number: nextNumber(board),
            filedAs: incoming.number,
            renumberedAtMs: wallMs,
          }),
    );
  });
}

function addedAtMs({ log }: TaskFromFile): number {
  return log.find(({ kind }) => kind === "added")?.atMs ?? 0;
}

function insert(
  board: Board,
  incoming: TaskFromFile,
  identity: Pick<Task, "number" | "filedAs" | "renumberedAtMs">,
): Task {
  const task = insertTask(
    board,
    { ...identity, uid: incoming.uid, fileName: incoming.fileName },
    withoutCycles(board, incoming.uid, fieldsAfter(incoming.fields, incoming.log)),
  );
  appendLines(board, task, incoming.log);
  return eraseNewlyFiled(board, task);
}

function update(board: Board, task: Task, incoming: TaskFromFile): void {
  const log = logOf(board, task);
  const known = new Set(log.map(({ id }) => id));
  const newLines = incoming.log.filter(({ id }) => !known.has(id));
  if (newLines.length === 0) return;
  if (newLines.some(({ edit }) => edit)) {
    const fields = fieldsAfter(fieldsOf(board, task), [...log, ...newLines]);
    writeFields(board, task.uid, withoutCycles(board, task.uid, fields));
  }
  const { holderId } = appendLines(board, task, newLines);
  eraseForgottenText(board, task);
  if (task.holderId && holderId !== task.holderId) {
    notify(
      board,
      task.holderId,
      `${taskLabel(task.number)} was ended in another clone, as its file shows. Stop your work on it.`,
    );
  }
}
