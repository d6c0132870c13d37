// A task's log only grows, and its status, holder and fence follow from it.

import type { Agent } from "../agents/agent.ts";
import type { Board } from "../board.ts";
import { randomId } from "../ids.ts";
import { BOARD_SENDER } from "../mail.ts";
import { endTaskReservations } from "../reservations/reservations.ts";
import type { TaskFields } from "./fields.ts";
import { reloaded, type Task, type TaskStatus } from "./task.ts";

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
  id: string;
  atMs: number;
  kind: (typeof LINE_KINDS)[number];
  from: TaskStatus | null;
  to: TaskStatus;
  agent: string;
  /** Null on a line that came from a task file. */
  agentId: string | null;
  fence: number;
  worktree: string | null;
  branch: string | null;
  head: string | null;
  uncommitted: string[];
  /** The fields that an edit set, so that edits from several clones merge field by field. */
  edit: Partial<TaskFields> | null;
  reason: string;
}

/** Where a finished task's work is. Done is not merged. */
export type Work = Pick<LogLine, "head" | "uncommitted">;

export interface Change extends Pick<LogLine, "kind" | "to" | "reason"> {
  agent: Agent;
  work?: Work;
  edit?: Partial<TaskFields>;
}

type TaskState = Pick<Task, "status" | "cancelled" | "holderId" | "fence">;

/** Oldest first, in an order on which every board agrees. */
export function logOf(board: Board, { uid }: Pick<Task, "uid">): LogLine[] {
  const rows = board.all<
    Omit<LogLine, "uncommitted" | "edit"> & { uncommitted: string; edit: string | null }
  >(
    `SELECT id, at AS atMs, kind, from_status AS "from", to_status AS "to", agent, agent_id AS agentId, fence,
       worktree, branch, head, uncommitted, edit, reason
     FROM task_log WHERE task_uid = ? ORDER BY at, id`,
    uid,
  );
  return rows.map((row) => ({
    ...row,
    uncommitted: JSON.parse(row.uncommitted),
    edit: JSON.parse(row.edit ?? "null"),
  }));
}

/** The line that last put the task into the status that it has. */
export function lineOfStatus(board: Board, task: Task): LogLine | undefined {
  return logOf(board, task).findLast(({ kind, to }) => kind !== "edited" && to === task.status);
}

/** Each field as the last edit of it left it. */
export function fieldsAfter(fields: TaskFields, log: readonly LogLine[]): TaskFields {
  const inOrder = log.toSorted((a, b) => a.atMs - b.atMs || (a.id < b.id ? -1 : 1));
  return Object.assign({}, fields, ...inOrder.map(({ edit }) => edit));
}

export function standingAfter(log: readonly LogLine[]): TaskState {
  let standing: TaskState = { status: "todo", cancelled: false, holderId: null, fence: 0 };
  for (const line of log) {
    const fence = Math.max(standing.fence, line.fence);
    const holderId = line.to === "doing" ? line.agentId : null;
    const next = { status: line.to, cancelled: line.kind === "cancelled", holderId };
    standing = { ...(counts(line, standing) ? next : standing), fence };
  }
  return standing;
}

/** Lines from other clones were written without sight of this board's. */
function counts(line: LogLine, before: TaskState): boolean {
  if (line.kind === "edited") return false;
  // Only one who saw that it was done can reopen it, and likewise for a block.
  if (before.status === "done") return line.from === "done";
  if (before.status === "blocked") return line.from === "blocked" || line.to === "done";
  // A claim here ends by this board's own lines, or because the work was done elsewhere.
  return before.holderId === null || line.agentId !== null || line.to === "done";
}

export function appendChange(
  board: Board,
  task: Task,
  { kind, agent, to, reason, work, edit }: Change,
): Task {
  return board.write(({ wallMs }) => {
    const lastAtMs = board.number("SELECT max(at) FROM task_log WHERE task_uid = ?", task.uid);
    const line: LogLine = {
      id: randomId(),
      // After every line that it follows from, even when a clock was wrong.
      atMs: Math.max(wallMs, lastAtMs + 1),
      kind,
      from: kind === "added" ? null : task.status,
      to,
      agent: agent.name,
      agentId: agent.id,
      fence: kind === "claimed" ? task.fence + 1 : task.fence,
      worktree: agent.worktree,
      branch: agent.branch,
      head: work?.head ?? null,
      uncommitted: work?.uncommitted.map(board.surroundings.redact) ?? [],
      edit: edit ?? null,
      reason,
    };
    return appendLines(board, task, [line]);
  });
}

/** After a repair that lost lines of its log. Its next change would otherwise undo what those lines had done. */
export function restoreStanding(board: Board, task: Task): void {
  const log = logOf(board, task);
  const logged = standingAfter(log);
  const { status, cancelled, holderId, holder, fence } = task;
  if (logged.status === status && logged.cancelled === cancelled && logged.holderId === holderId) return;
  const line: LogLine = {
    id: randomId(),
    atMs: Math.max(board.surroundings.clock.now().wallMs, (log.at(-1)?.atMs ?? 0) + 1),
    kind: cancelled ? "cancelled" : "updated",
    from: logged.status,
    to: status,
    agent: holder ?? BOARD_SENDER,
    // A line without an agent of this board could not end a claim.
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

/** The only way that a task's standing changes. A line that is already there is left alone. */
export function appendLines(board: Board, task: Task, lines: readonly LogLine[]): Task {
  return board.write(() => {
    for (const line of lines) {
      board.run(
        `INSERT INTO task_log (task_uid, at, id, kind, from_status, to_status, agent, agent_id, fence, worktree,
           branch, head, uncommitted, edit, reason)
         VALUES (:uid, :atMs, :id, :kind, :from, :to, :agent, :agentId, :fence, :worktree,
           :branch, :head, :uncommitted, :edit, :reason)
         ON CONFLICT DO NOTHING`,
        {
          ...line,
          uid: task.uid,
          uncommitted: JSON.stringify(line.uncommitted),
          edit: line.edit && JSON.stringify(line.edit),
          reason: board.surroundings.redact(line.reason),
        },
      );
    }
    const standing = standingAfter(logOf(board, task));
    board.run(
      "UPDATE tasks SET status = :status, cancelled = :cancelled, holder_id = :holderId, fence = :fence WHERE uid = :uid",
      { ...standing, cancelled: Number(standing.cancelled), uid: task.uid },
    );
    if (task.holderId !== null && standing.holderId !== task.holderId)
      endTaskReservations(board, task.uid, task.holderId);
    return reloaded(board, task);
  });
}
