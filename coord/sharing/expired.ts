// Retention erases old tasks' texts from the team's list, but a board keeps the copy that it has. These functions
// put the board's own texts into a stub that the list sends.
import type { Board } from "../board.ts";
import { EXPIRED } from "../tasks/erasure.ts";
import { fieldsOf } from "../tasks/fields.ts";
import type { LogLine } from "../tasks/log.ts";
import type { Task } from "../tasks/task.ts";
import type { SharedLine, TaskHead } from "./protocol.ts";

export function withKeptHead(board: Board, head: TaskHead, known: Task | undefined): TaskHead {
  if (!known || head.fields.title !== EXPIRED) return head;
  const { title, description, issue } = fieldsOf(board, known);
  return { ...head, fileName: known.fileName, fields: { ...head.fields, title, description, issue } };
}

export function withKeptLine(line: SharedLine, known: LogLine | undefined): SharedLine {
  if (!known || line.reason !== EXPIRED) return line;
  const { worktree, branch, uncommitted, edit, reason } = known;
  return { ...line, worktree, branch, uncommitted, edit, reason };
}
