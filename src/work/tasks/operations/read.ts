// The operations that only read tasks: `task show`, `task list`, `task export` and `task report`.

import * as z from "zod/mini";
import { logOf } from "../../../../coord/tasks/log.ts";
import { isReady } from "../../../../coord/tasks/ready.ts";
import {
  allTasks,
  dependentsOf,
  descriptionOf,
  TASK_STATUSES,
  type Task,
} from "../../../../coord/tasks/task.ts";
import { AGENT_NAME_CHARS_MAX } from "../../../core/limits.ts";
import { choice, flag, list, taskId, text } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { describeTypos } from "../../../core/search/typos.ts";
import { identify } from "../../../core/workspace/caller/identity.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { TITLE_CHARS_MAX } from "../limits.ts";
import { searchTasks } from "../search.ts";
import { labelsOf, logView, taskView } from "../views.ts";
import { findTask } from "./refusals.ts";
import { currentBoard } from "./task-file-sync.ts";
import { priority } from "./write.ts";

export const taskShow = defineOperation({
  name: "task show",
  summary: "See a task with its whole log.",
  input: z.object({ task: taskId }),
  async run(context: KnowledgeContext, input) {
    context.heartbeatIfRegistered();
    const board = await currentBoard(context);
    return board.read(() => {
      const task = findTask(board, input.task);
      const more = { description: descriptionOf(board, task), before: labelsOf(dependentsOf(board, task)) };
      return { task: { ...taskView(task), ...more }, log: logOf(board, task).map(logView) };
    });
  },
});

export const taskList = defineOperation({
  name: "task list",
  summary: "List tasks, done ones too.",
  input: z.object({
    status: z.optional(
      list(choice("Only with this status. May be repeated", TASK_STATUSES), TASK_STATUSES.length),
    ),
    ready: flag("Only those that can be claimed now"),
    mine: flag("Only those that you hold"),
    holder: z.optional(text("Only those that this agent holds", AGENT_NAME_CHARS_MAX)),
    priority: z.optional(priority),
    search: z.optional(text("An id, or words of the title", TITLE_CHARS_MAX)),
  }),
  async run(context: KnowledgeContext, filter) {
    context.heartbeatIfRegistered();
    const board = await currentBoard(context);
    const myId = filter.mine ? identify(context.workspace).agent?.id : undefined;
    const fold = (words: string): string => words.normalize("NFC").toLowerCase();
    const passes = (task: Task): boolean =>
      (!filter.status || filter.status.includes(task.status)) &&
      (!filter.mine || task.holderId === myId) &&
      (!filter.holder || fold(task.holder ?? "") === fold(filter.holder)) &&
      (!filter.priority || task.priority === filter.priority) &&
      (!filter.ready || isReady(board, task));
    return board.read(() => {
      // The search goes first, so that a word is not taken for a typo because a filter hides its tasks.
      const all = allTasks(board);
      const found = filter.search ? searchTasks(all, filter.search, { isInsideWords: true }) : undefined;
      if (found?.typos.length) context.warn(`No task has those words.${describeTypos(found.typos)}`);
      return { tasks: (found?.tasks ?? all).filter(passes).map(taskView) };
    });
  },
});

export const taskExport = defineOperation({
  name: "task export",
  summary: "Write a Markdown file per task, to commit.",
  input: z.object({}),
  async run(context: KnowledgeContext) {
    const { writeTaskFiles } = await import("../task-files/write.ts");
    context.workspace.requireRepository();
    context.heartbeatIfRegistered();
    const tasks = allTasks(await currentBoard(context));
    const { folder, written, warnings } = writeTaskFiles(context.workspace, tasks, context.report.progress);
    for (const warning of warnings) context.warn(warning);
    return { folder, written, unchanged: tasks.length - written.length - warnings.length };
  },
});

export const taskReport = defineOperation({
  name: "task report",
  summary: "Write ROADMAP.md, an overview by status that git ignores.",
  input: z.object({}),
  async run(context: KnowledgeContext) {
    const { writeRoadmap } = await import("../task-files/roadmap.ts");
    context.workspace.requireRepository();
    context.heartbeatIfRegistered();
    await currentBoard(context);
    return { path: writeRoadmap(context.workspace) };
  },
});
