// Each task has an append-only log, and its status, holder and fence are computed by replaying that log. The
// columns in `tasks` only cache the result. Logs from several clones can therefore be merged by taking the
// union of their lines.

import type { Agent } from "../agents/agent.ts";
import type { Board } from "../board.ts";
import { randomId } from "../ids.ts";
import { BOARD_SENDER } from "../mail.ts";
import { isSharing } from "../membership.ts";
import { endTaskReservations } from "../reservations/reservations.ts";
import { erasedLine, FORGOTTEN, isLineForgotten } from "./erasure.ts";
import type { TaskFields } from "./fields.ts";
import { forgottenOn } from "./forgotten.ts";
import { reloadTask, type Task, type TaskStatus } from "./task.ts";

export const LINE_KINDS = [
  "added",
  "edited",
  "claimed",
  "released",
  "updated",
  "finished",
  "cancelled",
] as const;

export interface LogLine {
  /** A random id, by which a line that comes back in a task file is recognised. */
  id: string;
  atMs: number;
  kind: (typeof LINE_KINDS)[number];
  /** The status that the line's author saw. Null on the line that adds the task. */
  from: TaskStatus | null;
  to: TaskStatus;
  agent: string;
  /** The author's id on this board. Null on a line that comes from a task file or a plan. */
  agentId: string | null;
  fence: number;
  worktree: string | null;
  branch: string | null;
  /** On a line that finishes the task, the commit that was HEAD. */
  head: string | null;
  /** On a line that finishes the task, some of the paths that had uncommitted changes. */
  uncommitted: string[];
  /**
   * The new values of the fields that an edit changed, so that edits from several clones merge field by
   * field.
   */
  edit: Partial<TaskFields> | null;
  reason: string;
}

/** Where a finished task's work is in git. A task can be done long before its work is merged. */
export type WorkLocation = Pick<LogLine, "head" | "uncommitted">;

export interface TaskChange extends Pick<LogLine, "kind" | "to" | "reason"> {
  agent: Agent;
  work?: WorkLocation;
  edit?: Partial<TaskFields>;
  /** The agent only reports what has happened outside this board, so `doing` does not make it the holder. */
  isReported?: boolean;
}

export type TaskState = Pick<Task, "status" | "cancelled" | "holderId" | "fence">;

/** Returns the task's log, oldest first. Ties are broken by id, so every clone sees the same order. */
export function logOf(board: Board, { uid }: Pick<Task, "uid">): LogLine[] {
  return selectLines(board, "WHERE task_uid = ? ORDER BY at, id", uid);
}

export function selectLines(
  board: Board,
  clause: string,
  ...parameters: unknown[]
): (LogLine & { taskUid: string })[] {
  const rows = board.all<
    Omit<LogLine, "uncommitted" | "edit"> & { taskUid: string; uncommitted: string; edit: string | null }
  >(
    `SELECT task_uid AS taskUid, id, at AS atMs, kind, from_status AS "from", to_status AS "to", agent,
       agent_id AS agentId, fence, worktree, branch, head, uncommitted, edit, reason
     FROM task_log ${clause}`,
    ...parameters,
  );
  return rows.map((row) => ({
    ...row,
    uncommitted: JSON.parse(row.uncommitted),
    edit: JSON.parse(row.edit ?? "null"),
  }));
}

/** Returns the last line that set the task's current status. */
export function lineOfStatus(board: Board, task: Task): LogLine | undefined {
  return logOf(board, task).findLast(({ kind, to }) => kind !== "edited" && to === task.status);
}

/** Returns when each task was last given `status`, by its uid. */
export function statusTimes(board: Board, status: TaskStatus): Map<string, number> {
  const sql =
    "SELECT task_uid AS uid, max(at) AS atMs FROM task_log WHERE to_status = ? AND kind != 'edited' GROUP BY 1";
  return new Map(board.all<{ uid: string; atMs: number }>(sql, status).map(({ uid, atMs }) => [uid, atMs]));
}

/** Returns a number that rises whenever a line is added to any task's log, or something is erased from one. */
export function logGrowth(board: Board): number {
  return board.number("SELECT (SELECT count(*) FROM task_log) + (SELECT count(*) FROM forgotten)");
}

/** Applies the log's edits to `fields` in order of time, so the latest edit of each field wins. */
export function fieldsAfter(fields: TaskFields, log: readonly LogLine[]): TaskFields {
  return Object.assign({}, fields, ...inLogOrder(log).map(({ edit }) => edit));
}

export const inLogOrder = <Line extends LogLine>(lines: readonly Line[]): Line[] =>
  lines.toSorted((a, b) => a.atMs - b.atMs || (a.id < b.id ? -1 : 1));

/** Replays a log and returns the resulting state. */
export function replayLog(log: readonly LogLine[]): TaskState {
  return log.reduce(stateAfter, { status: "todo", cancelled: false, holderId: null, fence: 0 });
}

/** A line that has taken effect, and who held the task before it. */
export interface Move {
  line: LogLine;
  formerHolderId: string | null;
}

export function movesIn(log: readonly LogLine[]): Move[] {
  const moves: Move[] = [];
  let state = replayLog([]);
  for (const line of log) {
    if (takesEffect(line, state)) moves.push({ line, formerHolderId: state.holderId });
    state = stateAfter(state, line);
  }
  return moves;
}

/** The fence is the highest of any line, so it never falls. */
export function stateAfter(state: TaskState, line: LogLine): TaskState {
  const holderId = line.to === "doing" ? line.agentId : null;
  const next = { status: line.to, cancelled: line.kind === "cancelled", holderId };
  return { ...(takesEffect(line, state) ? next : state), fence: Math.max(state.fence, line.fence) };
}

/**
 * Turns a holder's change that came too late into a line that keeps its words and has no effect. That is an
 * edit of nothing, which every release can read in a task file.
 */
export function asRefused<Line extends LogLine>(line: Line, { status, fence }: TaskState): Line {
  const reason = `${line.kind} after its claim had ended, and so refused: ${line.reason}`;
  return {
    ...line,
    kind: "edited",
    edit: null,
    from: status,
    to: status,
    fence: Math.min(line.fence, fence),
    reason,
  };
}

export const isRefused = ({ kind, edit }: LogLine): boolean => kind === "edited" && edit === null;

/**
 * Whether a line takes effect when the log is replayed. A line from another clone was written without seeing
 * this board's lines, so it must not undo a change that its author did not know about.
 */
function takesEffect(line: LogLine, before: TaskState): boolean {
  if (line.kind === "edited") return false;
  // Only an author who saw the task as done can reopen it, and only one who saw it as blocked can unblock it.
  // Finishing a blocked task always counts.
  if (before.status === "done") return line.from === "done";
  if (before.status === "blocked") return line.from === "blocked" || line.to === "done";
  // A claim on this board ends only through a line written on this board, or because the task was finished.
  return before.holderId === null || line.agentId !== null || line.to === "done";
}

/**
 * Logs a change by an agent on this board, and returns the updated task. The caller checks that it is
 * allowed.
 */
export function appendChange(
  board: Board,
  task: Task,
  { kind, agent, to, reason, work, edit, isReported }: TaskChange,
): Task {
  return board.write(({ wallMs }) => {
    const lastAtMs = board.number("SELECT max(at) FROM task_log WHERE task_uid = ?", task.uid);
    const line: LogLine = {
      id: randomId(),
      // The new line must sort after all existing ones, even if a clock was wrong.
      atMs: Math.max(wallMs, lastAtMs + 1),
      kind,
      from: kind === "added" ? null : task.status,
      to,
      agent: agent.name,
      agentId: isReported ? null : agent.id,
      fence: kind === "claimed" ? task.fence + 1 : task.fence,
      worktree: agent.worktree,
      branch: agent.branch,
      head: work?.head ?? null,
      uncommitted: work?.uncommitted.map(board.runtime.redact) ?? [],
      edit: edit ?? null,
      reason,
    };
    return appendLines(board, task, [line]);
  });
}

/**
 * If a repair has lost log lines, this appends one that makes the log agree with the task's stored state.
 * Without it, the next change would replay the incomplete log and undo what the lost lines had done.
 */
export function reconcileLogWithState(board: Board, task: Task): void {
  const log = logOf(board, task);
  const logged = replayLog(log);
  const { status, cancelled, holderId, holder, fence } = task;
  if (logged.status === status && logged.cancelled === cancelled && logged.holderId === holderId) return;
  const line: LogLine = {
    id: randomId(),
    atMs: Math.max(board.runtime.clock.now().wallMs, (log.at(-1)?.atMs ?? 0) + 1),
    kind: cancelled ? "cancelled" : "updated",
    from: logged.status,
    to: status,
    agent: holder ?? BOARD_SENDER,
    // `takesEffect` lets a line end a claim only if it has the id of an agent on this board.
    agentId: holderId ?? logged.holderId,
    fence,
    worktree: null,
    branch: null,
    head: null,
    uncommitted: [],
    edit: null,
    reason: "restored by repair, since a part of the log was lost",
  };
  appendLines(board, task, [line]);
}

/**
 * Appends lines, skipping any that the log already has, and returns the updated task. On a board that shares
 * its tasks, an agent's line waits for the team's list to accept it.
 */
export function appendLines(board: Board, task: Task, lines: readonly LogLine[]): Task {
  const insert = isSharing(board)
    ? insertLine(
        "iif(:agentId IS NULL, 'local', 'waiting')",
        "(SELECT holder_id FROM tasks WHERE uid = :uid)",
      )
    : insertLine("'local'");
  return writeLines(board, task, lines, `${insert} ON CONFLICT DO NOTHING`);
}

/** Stores lines as the team's list has them, in place of any version that the board had. */
export function replaceLines(board: Board, task: Task, lines: readonly LogLine[]): Task {
  const replace = `ON CONFLICT DO UPDATE SET sharing = 'shared', at = :atMs, kind = :kind, from_status = :from,
    to_status = :to, agent = :agent, agent_id = :agentId, fence = :fence, branch = :branch, head = :head,
    uncommitted = :uncommitted, edit = :edit, reason = :reason`;
  return writeLines(board, task, lines, `${insertLine("'shared'")} ${replace}`);
}

const insertLine = (sharing: string, holderId = "NULL"): string =>
  `INSERT INTO task_log (task_uid, at, id, kind, from_status, to_status, agent, agent_id, fence, worktree,
     branch, head, uncommitted, edit, reason, sharing, holder_id)
   VALUES (:uid, :atMs, :id, :kind, :from, :to, :agent, :agentId, :fence, :worktree,
     :branch, :head, :uncommitted, :edit, :reason, ${sharing}, ${holderId})`;

/**
 * Writes lines, and recomputes the task's state. This is the only place where a task's status, holder or fence
 * changes. A holder that loses the task also loses the reservations that it made for it.
 */
function writeLines(board: Board, task: Task, lines: readonly LogLine[], sql: string): Task {
  return board.write(() => {
    const forgotten = forgottenOn(board);
    for (const given of lines) {
      const line = isLineForgotten(forgotten, task.uid, given) ? erasedLine(given, FORGOTTEN) : given;
      board.run(sql, {
        ...line,
        uid: task.uid,
        uncommitted: JSON.stringify(line.uncommitted),
        edit: line.edit && JSON.stringify(line.edit),
        reason: board.runtime.redact(line.reason),
      });
    }
    const state = replayLog(logOf(board, task));
    board.run(
      "UPDATE tasks SET status = :status, cancelled = :cancelled, holder_id = :holderId, fence = :fence WHERE uid = :uid",
      { ...state, cancelled: Number(state.cancelled), uid: task.uid },
    );
    if (task.holderId !== null && state.holderId !== task.holderId)
      endTaskReservations(board, task.uid, task.holderId);
    return reloadTask(board, task);
  });
}
