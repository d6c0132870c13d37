// The operations that change a task's status: `done`, `release`, `task update` and `task cancel`.

import * as z from "zod/mini";
import { isReady } from "../../../../coord/tasks/ready.ts";
import {
  cancelTask,
  finishTask,
  releaseStaleClaim,
  releaseTask,
  updateTask,
} from "../../../../coord/tasks/status-changes.ts";
import { dependentsOf, TASK_STATUSES, type Task, taskByNumber } from "../../../../coord/tasks/task.ts";
import type { Context } from "../../../core/operations/context.ts";
import { choice, flag, taskId, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { NOTE_CHARS_MAX } from "../../../knowledge/limits.ts";
import type { TaskList } from "../../sharing/task-list.ts";
import { currentWork } from "../unmerged-work.ts";
import { labelsOf, type TaskView, taskView } from "../views.ts";
import { findTask, taskOrThrow } from "./refusals.ts";
import { recordInFile, taskListOf } from "./task-file-sync.ts";

export interface StatusChangeResult {
  task: TaskView;
  /** Tasks that were waiting for only this one. */
  now_ready: string[];
  /** The task file that was written, if any. */
  file: string | null;
}

const reason = text("Why, for whoever takes it next", NOTE_CHARS_MAX);

export const done = defineOperation({
  name: "done",
  summary: "Finish a task that you hold.",
  input: z.object({ task: taskId, summary: text("What was done", NOTE_CHARS_MAX) }),
  async run(context: KnowledgeContext, { task, summary }) {
    const tasks = await taskListOf(context);
    const { board, agent } = context;
    const work = currentWork(context.workspace, await knownTask(tasks, task));
    const finished = await tasks.changeAsHolder(agent, task, () =>
      taskOrThrow(board, finishTask(board, task, { agent, reason: summary, work })),
    );
    const where = {
      branch: agent.branch,
      commit: work?.head ?? null,
      uncommitted: Boolean(work?.uncommitted.length),
    };
    const result = await statusChangeResult(context, finished);
    const { checkFinishedWork } = await import("../finished-work.ts");
    const checked = await checkFinishedWork(context.workspace, finished, work?.head ?? undefined);
    return { ...result, ...where, ...checked };
  },
});

export const release = defineOperation({
  name: "release",
  summary: "Give back a task that you hold, unfinished.",
  input: z.object({
    task: taskId,
    reason,
    stale: flag("For a person: release it for a holder that is stale or gone, who is told"),
  }),
  async run(context: KnowledgeContext, { task, reason: why, stale }) {
    const tasks = await taskListOf(context);
    const { board, author: agent } = context;
    const giveBack = stale ? releaseStaleClaim : releaseTask;
    const rule = () => taskOrThrow(board, giveBack(board, task, { agent, reason: why }));
    return statusChangeResult(context, await tasks.changeAsHolder(agent, task, rule));
  },
});

export const taskUpdate = defineOperation({
  name: "task update",
  summary: "Set a task's status, with the reason.",
  input: z.object({ task: taskId, status: choice("The new status", TASK_STATUSES), reason }),
  async run(context: KnowledgeContext, { task, status, reason: why }) {
    const tasks = await taskListOf(context);
    const { board } = context;
    const agent = status === "doing" ? context.agent : context.author;
    const work = status === "done" ? currentWork(context.workspace, await knownTask(tasks, task)) : undefined;
    const rule = () => taskOrThrow(board, updateTask(board, task, { agent, to: status, reason: why, work }));
    return statusChangeResult(context, await tasks.changeAsHolder(agent, task, rule));
  },
});

export const taskCancel = defineOperation({
  name: "task cancel",
  summary: "Close a task that nobody is to do.",
  input: z.object({
    task: taskId,
    reason: z.optional(text("Why", NOTE_CHARS_MAX)),
    force: flag("For a person: cancel it even for a live holder, who is told to stop"),
  }),
  async run(context: KnowledgeContext, { task, reason: why = "cancelled", force }) {
    const tasks = await taskListOf(context);
    const { board, author: agent } = context;
    const rule = () => taskOrThrow(board, cancelTask(board, task, { agent, reason: why, force }));
    return statusChangeResult(context, await tasks.changeAsHolder(agent, task, rule));
  },
});

/** Finds a task, which may be newer than the board's copy of the team's list. */
async function knownTask(tasks: TaskList, number: number): Promise<Task> {
  return taskByNumber(tasks.board, number) ?? tasks.change(() => findTask(tasks.board, number));
}

/** Builds the result of a status change. If the task is now done, this also writes its task file. */
async function statusChangeResult(context: Context, task: Task): Promise<StatusChangeResult> {
  const { board } = context;
  if (task.status !== "done") return { task: taskView(task), now_ready: [], file: null };
  const ready = dependentsOf(board, task).filter((dependent) => isReady(board, dependent));
  return { task: taskView(task), now_ready: labelsOf(ready), file: await recordInFile(context, task) };
}
