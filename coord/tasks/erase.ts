// The board's side of forgetting tasks. It erases its copy of what an erasure names, and what only it has of
// those tasks: lines that it never sent, its plans' entries, mail and notices, and investigations.

import type { Board } from "../board.ts";
import { randomId } from "../ids.ts";
import { BOARD_SENDER, notify, UNSENT_MAIL } from "../mail.ts";
import { isSharing } from "../membership.ts";
import { requestPurge } from "../purge.ts";
import { notifyHolderToStop } from "./claims.ts";
import {
  type Erasure,
  erasedTask,
  FORGOTTEN,
  isAboutAny,
  isInSpan,
  lineKey,
  type Span,
  touchedUids,
  type Untitled,
} from "./erasure.ts";
import { fieldsOf, writeFields } from "./fields.ts";
import { forgottenOn, markForgotten } from "./forgotten.ts";
import { appendLines, type LogLine, logOf, selectLines, type TaskState } from "./log.ts";
import { eraseForgottenOfPlans } from "./plans.ts";
import { reloadTask, type Task, taskByUid, taskLabel } from "./task.ts";

/** An erasure as a board gets it. Its age means the same on every clock. */
export type AgedErasure = Erasure & { ageMs: number };

/** An erasure comes both with the list's changes and in a tombstone, and is applied only once. */
export function applyErasure(board: Board, erasure: AgedErasure, machine: string): void {
  const { id, taskIds, planIds, messageIds, span, ageMs } = erasure;
  board.write(({ wallMs }) => {
    if (forgottenOn(board).has(id)) return;
    const changeCount = (): number => board.number("SELECT total_changes()");
    const unsentLines = span ? unsentLinesIn(board, span, machine, wallMs - ageMs) : [];
    const lineIds = [...erasure.lineIds, ...unsentLines];
    markForgotten(board, [id, ...taskIds, ...lineIds, ...planIds, ...messageIds]);
    const countBefore = changeCount();

    const tasks = touchedUids({ taskIds, lineIds }).flatMap((uid) => taskByUid(board, uid) ?? []);
    const whole = new Set(taskIds);
    const reworded = tasks.filter((task) => eraseForgottenText(board, task) || whole.has(task.uid));
    const untitled = reworded
      .filter(({ uid }) => taskByUid(board, uid)?.title === FORGOTTEN)
      .map((task) => ({ ...task, isWhole: whole.has(task.uid) }));
    eraseForgottenOfPlans(board);
    eraseMail(board, untitled);
    if (span) eraseUnsentMail(board, span, machine, wallMs - ageMs);
    for (const task of untitled) eraseInvestigation(board, task);
    for (const task of reworded) {
      if (whole.has(task.uid)) cancelOwnCopy(board, task, erasure);
      else notifyHolderOfErasure(board, task);
    }
    if (changeCount() > countBefore) requestPurge(board);
  });
}

/**
 * Erases what is forgotten of one task, also after a task file or the list has brought it anew. Returns whether
 * its title, description or issue has changed.
 */
export function eraseForgottenText(board: Board, { uid }: Pick<Task, "uid">): boolean {
  const forgotten = forgottenOn(board);
  const task = forgotten.touches(uid) && taskByUid(board, uid);
  if (!task) return false;
  const fields = fieldsOf(board, task);
  const { head, log } = erasedTask({ ...task, fields }, logOf(board, task), forgotten);
  for (const { id, edit, reason } of log) {
    if (reason !== FORGOTTEN) continue;
    board.run(
      `UPDATE task_log SET worktree = NULL, branch = NULL, uncommitted = '[]', edit = ?, reason = ?
       WHERE task_uid = ? AND id = ?`,
      ...[edit && JSON.stringify(edit), reason, uid, id],
    );
  }
  board.run("UPDATE tasks SET file_name = ? WHERE uid = ?", head.fileName, uid);
  writeFields(board, uid, head.fields);
  return JSON.stringify(head.fields) !== JSON.stringify(fields);
}

/** For a task that a file has brought to the board only after it was forgotten. */
export function eraseNewlyFiled(board: Board, { uid }: Task): Task {
  eraseForgottenText(board, { uid });
  if (forgottenOn(board).touches(uid)) requestPurge(board);
  if (forgottenOn(board).has(uid) && !isSharing(board))
    cancelOwnCopy(board, reloadTask(board, { uid }), { id: randomId() });
  return reloadTask(board, { uid });
}

function unsentLinesIn(board: Board, span: Span, machine: string, untilMs: number): string[] {
  return selectLines(board, "WHERE sharing = 'waiting' AND at <= ?", untilMs)
    .filter(({ atMs }) => isInSpan(span, machine, atMs))
    .map(({ taskUid, id }) => lineKey(taskUid, id));
}

const UNSENT = { posts: "is_unsent", messages: UNSENT_MAIL };

function eraseUnsentMail(board: Board, span: Span, machine: string, untilMs: number): void {
  for (const [table, isUnsent] of Object.entries(UNSENT)) {
    const sql = `SELECT id, at FROM ${table} WHERE ${isUnsent} AND at <= ?`;
    for (const { id, at } of board.all<{ id: number; at: number }>(sql, untilMs))
      if (isInSpan(span, machine, at)) board.run(`DELETE FROM ${table} WHERE id = ?`, id);
  }
}

/** The tables whose `text` may quote a task, each with the column that names one. */
const QUOTING = { messages: "task_uid", posts: "NULL", notices: "NULL", todos: "NULL" };

function eraseMail(board: Board, untitled: readonly Untitled[]): void {
  for (const table of ["messages", "posts"])
    board.run(`DELETE FROM ${table} WHERE uid IN (SELECT id FROM forgotten)`);
  if (untitled.length === 0) return;
  const isAbout = isAboutAny(untitled);
  for (const [table, taskUid] of Object.entries(QUOTING)) {
    const sql = `SELECT rowid AS row, text, ${taskUid} AS taskUid FROM ${table}`;
    for (const { row, ...message } of board.all<{ row: number; text: string; taskUid: string | null }>(sql))
      if (isAbout(message)) board.run(`DELETE FROM ${table} WHERE rowid = ?`, row);
  }
}

/** An investigation's title is made of its symptom. */
function eraseInvestigation(board: Board, { uid, isWhole }: Untitled): void {
  board.run("UPDATE investigations SET symptom = ? WHERE task_uid = ?", FORGOTTEN, uid);
  if (!isWhole) return;
  board.run("DELETE FROM evidence WHERE task_uid = ?", uid);
  board.run("DELETE FROM investigations WHERE task_uid = ?", uid);
}

/** The line that cancels an open task which is forgotten as a whole. It has the same id wherever it is made. */
export function cancellation(
  { id }: Pick<Erasure, "id">,
  { status, fence }: TaskState,
  atMs: number,
): LogLine {
  return {
    ...{ id, atMs, kind: "cancelled", from: status, to: "done", agent: BOARD_SENDER, agentId: null, fence },
    ...{ worktree: null, branch: null, head: null, uncommitted: [], edit: null, reason: FORGOTTEN },
  };
}

/** A task that is in step with the team's list is cancelled there, and its holder is told when that arrives. */
function cancelOwnCopy(board: Board, task: Task, erasure: Pick<Erasure, "id">): void {
  if (task.status === "done" || board.number("SELECT is_shared FROM tasks WHERE uid = ?", task.uid)) return;
  const lastAtMs = logOf(board, task).at(-1)?.atMs ?? 0;
  const atMs = Math.max(board.runtime.clock.now().wallMs, lastAtMs + 1);
  appendLines(board, task, [cancellation(erasure, task, atMs)]);
  notifyHolderToStop(board, task, "A person cancelled", "with `waysign forget`");
}

function notifyHolderOfErasure(board: Board, { uid, number, holderId }: Task): void {
  const text = `A person has erased some of the text of ${taskLabel(number)} with \`waysign forget\`. You still hold it. Do not repeat the old text in posts or summaries.`;
  if (holderId) notify(board, holderId, text, { taskUid: uid });
}
