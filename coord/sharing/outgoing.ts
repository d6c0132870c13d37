// Collects what a board has for the team's list: proposals, its holders' waiting changes, mail and posts.

import { basename } from "node:path";
import { isLiveAgent } from "../agents/liveness.ts";
import type { Board } from "../board.ts";
import { boardOfAgent } from "../ids.ts";
import { EXCHANGE_MAX } from "../limits.ts";
import { UNSENT_MAIL } from "../mail.ts";
import { fieldsOf, withoutCycles, writeFields } from "../tasks/fields.ts";
import { fieldsAfter, logOf, replayLog, selectLines } from "../tasks/log.ts";
import { unsharedPlans } from "../tasks/plans.ts";
import { reloadTask, type Task } from "../tasks/task.ts";
import type { Proposal, SharedLine, SharedMessage, TaskHead } from "./protocol.ts";

/** The first condition lets SQLite use the index of lines that are not shared. */
const lineIs = (sharing: "local" | "waiting"): string => `sharing != 'shared' AND sharing = '${sharing}'`;

const TASKS_WITH_HISTORY = `SELECT task_uid AS uid FROM task_log WHERE ${lineIs("local")}
  UNION ALL SELECT uid FROM tasks WHERE NOT is_shared`;

/** Runs `rule`, and returns its result with the log lines that it has written. */
export function withNewLines<Result>(
  board: Board,
  rule: () => Result,
): { result: Result; lines: SharedLine[] } {
  return board.write(() => {
    const lastRow = board.number("SELECT max(rowid) FROM task_log");
    return { result: rule(), lines: linesToShare(board, "WHERE rowid > ? ORDER BY rowid", lastRow) };
  });
}

/**
 * Runs `rule` and rolls it back. Returns its result, and the rows that it wrote as a proposal, if there were
 * any. The board must have no history left to send.
 */
export function tryOut<Result>(board: Board, rule: () => Result): { result: Result; proposal?: Proposal } {
  return board.attempt(() => {
    const { result, lines } = withNewLines(board, rule);
    const edited = lines.filter(({ kind }) => kind === "added" || kind === "edited");
    const uids = [...new Set(edited.map(({ taskUid }) => taskUid))];
    const heads = uids.map((uid) => headOf(board, reloadTask(board, { uid })));
    const plans = unsharedPlans(board);
    return {
      kind: "trial",
      result,
      ...(lines.length + plans.length > 0 && { proposal: { heads, lines, plans } }),
    };
  });
}

/**
 * A board's history is what it has that the list has never seen: its tasks from before it shared them, and
 * whatever task files have brought since.
 */
export function hasHistory(board: Board): boolean {
  return board.get(`${TASKS_WITH_HISTORY} UNION ALL SELECT uid FROM plans WHERE NOT is_shared`) !== undefined;
}

/** The next part of the history. The copy must be up to date, so that clashing numbers have been settled. */
export function nextHistory(board: Board): Proposal | undefined {
  if (!hasHistory(board)) return undefined;
  return board.write(() => {
    const sql = `SELECT DISTINCT uid FROM (${TASKS_WITH_HISTORY}) LIMIT +?`;
    const tasks = board
      .all<{ uid: string }>(sql, EXCHANGE_MAX.historyTasks)
      .map((row) => reloadTask(board, row));
    return {
      heads: tasks.map((task) => headOf(board, withMergedFields(board, task))),
      lines: tasks.flatMap((task) => historyOf(board, task)),
      // A plan refers to its tasks, so it goes after all of them.
      plans: tasks.length === 0 ? unsharedPlans(board) : [],
      isHistory: true,
    };
  });
}

/** Edits from both sides merge field by field, and make no cycle, as they do in task files. */
function withMergedFields(board: Board, task: Task): Task {
  const fields = fieldsAfter(fieldsOf(board, task), logOf(board, task));
  return writeFields(board, task.uid, withoutCycles(board, task.uid, fields));
}

/**
 * If a live agent of another board holds the task, what was written without the list goes as it would in a task
 * file: without claims, and so without a higher fence. What the list has accepted before goes as it was.
 */
function historyOf(board: Board, { uid }: Task): SharedLine[] {
  const lines = linesToShare(board, "WHERE task_uid = ? AND sharing = 'local'", uid);
  const clause = "WHERE task_uid = ? AND (sharing = 'shared' OR was_shared) ORDER BY at, id";
  const accepted = selectLines(board, clause, uid);
  const { holderId, fence } = replayLog(accepted);
  if (holderId === null || !boardOfAgent(holderId) || !isLiveAgent(board, holderId)) return lines;
  const acceptedIds = new Set(accepted.map(({ id }) => id));
  return lines.map((line) =>
    acceptedIds.has(line.id) ? line : { ...line, agentId: null, fence: Math.min(line.fence, fence) },
  );
}

function headOf(board: Board, task: Task): TaskHead {
  const { uid, number, filedAs, fileName } = task;
  return { uid, number, filedAs, fileName, fields: fieldsOf(board, task) };
}

/** Of a worktree only the folder's name is sent, since its path would reveal the user's home. */
function linesToShare(board: Board, clause: string, ...parameters: unknown[]): SharedLine[] {
  return selectLines(board, clause, ...parameters).map((line) => ({
    ...line,
    worktree: line.worktree && board.runtime.redact(basename(line.worktree)),
  }));
}

/** A task's waiting lines follow its history, so they stay back until that has been sent. */
export function waitingLines(board: Board): SharedLine[] {
  const lines = linesToShare(
    board,
    `WHERE ${lineIs("waiting")} AND task_uid NOT IN (${TASKS_WITH_HISTORY}) ORDER BY at, id LIMIT +?`,
    EXCHANGE_MAX.lines,
  );
  return lines.map((line) => (line.kind === "claimed" ? { ...line, callerId: giverOf(board, line) } : line));
}

/** The agent that has handed the task over with this waiting claim. */
function giverOf(board: Board, { taskUid, id }: SharedLine): string | undefined {
  const sql = "SELECT holder_id AS id FROM task_log WHERE task_uid = ? AND id = ?";
  return board.get<{ id: string | null }>(sql, taskUid, id)?.id ?? undefined;
}

export function unsentMessages(board: Board): SharedMessage[] {
  board.run(`UPDATE messages SET uid = lower(hex(randomblob(10))) WHERE ${UNSENT_MAIL} AND uid IS NULL`);
  return board.all<SharedMessage>(
    `SELECT uid, agentId, agent, recipientId, text, atMs, wakes, taskUid FROM (
       SELECT messages.id, uid, agents.id AS agentId, name AS agent, recipient_id AS recipientId, text, at AS atMs,
         wakes, task_uid AS taskUid
       FROM messages JOIN agents ON name = sender WHERE ${UNSENT_MAIL}
       UNION ALL
       SELECT posts.id, uid, agent_id, name, NULL, text, at, NULL, NULL
       FROM posts JOIN agents ON agents.id = agent_id WHERE is_unsent
     ) ORDER BY id LIMIT +?`,
    EXCHANGE_MAX.messages,
  );
}

/** Mail for another board counts as read here once the list has it. */
export function markMessagesSent(board: Board, messages: readonly SharedMessage[]): void {
  board.write(({ wallMs }) => {
    for (const { uid, recipientId } of messages) {
      if (recipientId === null) board.run("UPDATE posts SET is_unsent = 0 WHERE uid = ?", uid);
      else board.run("UPDATE messages SET read_at = ? WHERE uid = ?", wallMs, uid);
    }
  });
}

/** How many changes of holders, messages and posts wait for the list, of those made from `sinceMs` on. */
export function unsentCount(board: Board, sinceMs = 0): number {
  // The + keeps SQLite on the small indexes of unsent rows, and off the one by time.
  const count = (rows: string): string => `(SELECT count(*) FROM ${rows} AND +at >= :sinceMs)`;
  const kinds = [
    `task_log WHERE ${lineIs("waiting")}`,
    `messages WHERE ${UNSENT_MAIL}`,
    "posts WHERE is_unsent",
  ];
  return board.number(`SELECT ${kinds.map(count).join(" + ")}`, { sinceMs });
}
