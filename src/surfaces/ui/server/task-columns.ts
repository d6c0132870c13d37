// The columns of the Board view: the first tasks of each status that pass a filter, and how many do.

import * as z from "zod/mini";
import type { Board } from "../../../../coord/board.ts";
import { lineOfStatus, statusTimes } from "../../../../coord/tasks/log.ts";
import {
  allTasks,
  PRIORITIES,
  TASK_STATUSES,
  type Task,
  type TaskStatus,
} from "../../../../coord/tasks/task.ts";
import { AGENT_NAME_CHARS_MAX } from "../../../core/limits.ts";
import { count, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { isoTime } from "../../../core/time/duration.ts";
import { LIST_ROWS_MAX } from "../../../fixes/limits.ts";
import { taskList } from "../../../work/tasks/operations/read.ts";
import { searchTasks } from "../../../work/tasks/search.ts";
import { taskView } from "../../../work/tasks/views.ts";

export const taskColumns = defineOperation({
  name: "task columns",
  summary: "List the first tasks of each status.",
  input: z.extend(z.pick(taskList.input, { search: true, priority: true }), {
    agent: z.optional(
      text("Only those that this agent holds, or has blocked or finished", AGENT_NAME_CHARS_MAX),
    ),
    limit: z.record(z.enum(TASK_STATUSES), count("At most this many of a status", 0, LIST_ROWS_MAX)),
  }),
  run({ board }, { limit, search, priority, agent }) {
    return board.read(() => {
      const all = allTasks(board);
      const tasks = (search ? searchTasks(all, search, { isInsideWords: true }).tasks : all).filter(
        (task) => (!priority || task.priority === priority) && (!agent || agentOf(board, task) === agent),
      );
      const column = (status: TaskStatus) => {
        const all = inOrder(
          board,
          status,
          tasks.filter((task) => task.status === status),
        );
        return { total: all.length, tasks: all.slice(0, limit[status]).map((task) => cardView(board, task)) };
      };
      return {
        todo: column("todo"),
        doing: column("doing"),
        blocked: column("blocked"),
        done: column("done"),
      };
    });
  },
});

function agentOf(board: Board, task: Task): string | undefined {
  return task.holder ?? (task.status === "todo" ? undefined : lineOfStatus(board, task)?.agent);
}

/** Open tasks go by priority, and of finished ones the latest comes first. */
function inOrder(board: Board, status: TaskStatus, tasks: Task[]): Task[] {
  if (status !== "done")
    return tasks.sort((a, b) => PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority));
  const times = statusTimes(board, status);
  return tasks.sort((a, b) => (times.get(b.uid) ?? 0) - (times.get(a.uid) ?? 0) || b.number - a.number);
}

/** `set` says who gave the task its status, when and why. */
function cardView(board: Board, task: Task) {
  const line = lineOfStatus(board, task);
  return {
    ...taskView(task),
    set: line ? { by: line.agent, at: isoTime(line.atMs), reason: line.reason } : null,
  };
}
