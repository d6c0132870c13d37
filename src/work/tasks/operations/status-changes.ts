// The operations that change a task's status: `done`, `release`, `task update` and `task cancel`.
import * as z from "zod/mini";
import type { TaskOutcome } from "../../../../coord/tasks/outcome.ts";
import { isReady } from "../../../../coord/tasks/ready.ts";
import {
  cancelTask,
  finishTask,
  releaseStaleClaim,
  releaseTask,
  updateTask,
} from "../../../../coord/tasks/status-changes.ts";
import { dependentsOf, TASK_STATUSES } from "../../../../coord/tasks/task.ts";
import type { Context } from "../../../core/operations/context.ts";
import { choice, flag, taskId, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { NOTE_CHARS_MAX } from "../../../knowledge/limits.ts";
import { currentWork } from "../unmerged-work.ts";
import { labelsOf, type TaskView, taskView } from "../views.ts";
import { findTask, taskOrThrow } from "./refusals.ts";
import { boardWithTaskFiles, recordInFile } from "./task-file-sync.ts";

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
  async run(context, { task, summary }) {
    const board = await boardWithTaskFiles(context);
    const work = currentWork(context.workspace, findTask(board, task));
    const outcome = finishTask(board, task, { agent: context.agent, reason: summary, work });
    const where = {
      branch: context.agent.branch,
      commit: work?.head ?? null,
      uncommitted: Boolean(work?.uncommitted.length),
    };
    const result = await statusChangeResult(context, outcome);
    const { checkFinishedWork } = await import("../finished-work.ts");
    const checked = await checkFinishedWork(
      context.workspace,
      findTask(board, task),
      work?.head ?? undefined,
    );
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
  async run(context, { task, reason: why, stale }) {
    const giveBack = stale ? releaseStaleClaim : releaseTask;
    return statusChangeResult(
      context,
      giveBack(await boardWithTaskFiles(context), task, { agent: context.author, reason: why }),
    );
  },
});

export const taskUpdate = defineOperation({
  name: "task update",
  summary: "Set a task's status, with the reason.",
  input: z.object({ task: taskId, status: choice("The new status", TASK_STATUSES), reason }),
  async run(context, { task, status, reason: why }) {
    const board = await boardWithTaskFiles(context);
    const work = status === "done" ? currentWork(context.workspace, findTask(board, task)) : undefined;
    return statusChangeResult(
      context,
      updateTask(board, task, {
        agent: status === "doing" ? context.agent : context.author,
        to: status,
        reason: why,
        work,
      }),
    );
  },
});

export const taskCancel = defineOperation({
  name: "task cancel",
  summary: "Close a task that nobody is to do.",
  input: z.object({ task: taskId, reason: z.optional(text("Why", NOTE_CHARS_MAX)) }),
  run: async (context, { task, reason: why = "cancelled" }) =>
    statusChangeResult(
      context,
      cancelTask(await boardWithTaskFiles(context), task, { agent: context.author, reason: why }),
    ),
});

/** Builds the result of a status change. If the task is now done, this also writes its task file. */
async function statusChangeResult(context: Context, outcome: TaskOutcome): Promise<StatusChangeResult> {
  const { board } = context;
  const task = taskOrThrow(board, outcome);
  if (task.status !== "done") return { task: taskView(task), now_ready: [], file: null };
  const ready = dependentsOf(board, task).filter((dependent) => isReady(board, dependent));
  return { task: taskView(task), now_ready: labelsOf(ready), file: await recordInFile(context, task) };
}
