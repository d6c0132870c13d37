// Tasks and their log lines as they appear in JSON output.
import { isRefused, type LogLine } from "../../../coord/tasks/log.ts";
import {
  openPrerequisites,
  type Priority,
  type Task,
  type TaskStatus,
  taskLabel,
} from "../../../coord/tasks/task.ts";
import { isoTime } from "../../core/time/duration.ts";

export interface TaskView {
  id: string;
  title: string;
  status: TaskStatus;
  holder: string | null;
  fence: number;
  priority: Priority;
  issue: string | null;
  after: string[];
  /** Those of `after` that are not done. */
  waits_for: string[];
  cancelled: boolean;
  /** The id in its task file, if another task has that id on this board. */
  filed_as: string | null;
}

export interface LogView
  extends Pick<LogLine, "from" | "to" | "agent" | "reason" | "fence" | "worktree" | "branch"> {
  /** A refused line is a holder's change that reached the team's list after its claim had ended. */
  kind: LogLine["kind"] | "refused";
  at: string;
  commit: string | null;
}

export const labelsOf = (tasks: readonly { number: number }[]): string[] =>
  tasks.map(({ number }) => taskLabel(number));

export function taskView(task: Task): TaskView {
  const { title, status, holder, fence, priority, issue, cancelled, filedAs } = task;
  return {
    id: taskLabel(task.number),
    title,
    status,
    holder,
    fence,
    priority,
    issue,
    after: labelsOf(task.prerequisites),
    waits_for: labelsOf(openPrerequisites(task)),
    cancelled,
    filed_as: filedAs === null ? null : taskLabel(filedAs),
  };
}

export function logView(line: LogLine): LogView {
  const { atMs, from, to, agent, reason, fence, worktree, branch, head } = line;
  const kind = isRefused(line) ? "refused" : line.kind;
  return { at: isoTime(atMs), kind, from, to, agent, reason, fence, worktree, branch, commit: head };
}
