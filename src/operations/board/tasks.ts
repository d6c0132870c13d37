import * as z from "zod/mini";
import { addTask } from "../../../coord/tasks/add.ts";
import { claimTask, finishTask } from "../../../coord/tasks/claims.ts";
import { NOTE_CHARS_MAX, TITLE_CHARS_MAX } from "../../base/limits.ts";
import { oneLine } from "../../base/text.ts";
import { taskId, text } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { granted } from "./refusals.ts";
import { taskView } from "./views.ts";

export const taskAdd = defineOperation({
  name: "task add",
  summary: "Add a task to the board.",
  input: z.object({ title: text("What is to be done, in one line", TITLE_CHARS_MAX) }),
  run: ({ agent, board }, { title }) => ({
    task: taskView(addTask(board, agent, oneLine(board.world.redact(title)))),
  }),
});

export const claim = defineOperation({
  name: "claim",
  summary: "Take a task, so that no other agent starts it.",
  input: z.object({ task: taskId }),
  run: ({ agent, board }, { task }) => ({ task: taskView(granted(claimTask(board, agent, task))) }),
});

export const done = defineOperation({
  name: "done",
  summary: "Finish a task that you hold.",
  input: z.object({ task: taskId, summary: text("What was done", NOTE_CHARS_MAX) }),
  run: ({ agent, board }, { task, summary }) => ({
    task: taskView(granted(finishTask(board, agent, task, summary))),
  }),
});
