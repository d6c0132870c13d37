// The operations that add tasks or edit their fields: `task add` and `task edit`.

import * as z from "zod/mini";
import { editTask } from "../../../../coord/tasks/edit.ts";
import { PRIORITIES, type Priority } from "../../../../coord/tasks/task.ts";
import { WaysignError } from "../../../core/errors.ts";
import {
  list,
  maybeEmptyText,
  patternField,
  taskId,
  taskIdField,
  text,
} from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import { oneLine } from "../../../core/text/text.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { addNamedTask } from "../add.ts";
import { DESCRIPTION_CHARS_MAX, ISSUE_CHARS_MAX, PREREQUISITES_MAX, TITLE_CHARS_MAX } from "../limits.ts";
import { taskView } from "../views.ts";
import { taskOrThrow } from "./refusals.ts";
import { taskListOf } from "./task-file-sync.ts";

const PRIORITY_FORM = `one of ${PRIORITIES.join(", ")}, or 0 to ${PRIORITIES.length - 1}`;

export const priority = patternField(
  `How soon it is handed out: ${PRIORITY_FORM}`,
  new RegExp(`^(${PRIORITIES.join("|")}|p?[0-${PRIORITIES.length - 1}])$`, "i"),
  PRIORITY_FORM,
  (typed) => PRIORITIES[Number(typed.slice(-1))] ?? (typed.toLowerCase() as Priority),
);

const title = text("What is to be done, in one line", TITLE_CHARS_MAX);

const details = {
  description: z.optional(maybeEmptyText("What whoever takes it needs to know", DESCRIPTION_CHARS_MAX)),
  priority: z.optional(priority),
  issue: z.optional(
    z.pipe(
      maybeEmptyText("The issue that it belongs to, as an address or #123", ISSUE_CHARS_MAX),
      z.transform((typed) => oneLine(typed) || null),
    ),
  ),
  after: z.optional(list(taskIdField("A task that must be done first. May be repeated"), PREREQUISITES_MAX)),
};

export const taskAdd = defineOperation({
  name: "task add",
  summary: "Add a task to the board.",
  input: z.object({ title, ...details }),
  async run(context: KnowledgeContext, input) {
    const tasks = await taskListOf(context);
    const { board, author } = context;
    return {
      task: taskView(await tasks.change(() => taskOrThrow(board, addNamedTask(board, author, input)))),
    };
  },
});

export const taskEdit = defineOperation({
  name: "task edit",
  summary: "Change a task's title, description, priority, issue or prerequisites.",
  input: z
    .object({
      task: taskId,
      title: z.optional(title),
      ...details,
      not_after: z.optional(list(taskIdField("A prerequisite to drop. May be repeated"), PREREQUISITES_MAX)),
    })
    .check(
      z.refine(
        ({ task, ...edits }) => Object.values(edits).some((edit) => edit !== undefined),
        "names nothing to change",
      ),
    ),
  async run(context: KnowledgeContext, { task, not_after: notAfter, ...edits }) {
    const tasks = await taskListOf(context);
    const { board, author } = context;
    return tasks.change(() => {
      const edited = taskOrThrow(board, editTask(board, author, task, { ...edits, notAfter }));
      if (edited.prerequisites.length <= PREREQUISITES_MAX) return { task: taskView(edited) };
      throw new WaysignError("too_large", {
        message: `A task has at most ${PREREQUISITES_MAX} prerequisites.`,
        next: "Nothing changed. Gather some of them under a task of their own.",
      });
    });
  },
});
