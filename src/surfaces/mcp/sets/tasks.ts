import { assign, renderAssigned } from "../../../work/leading/assign.ts";
import { taskImport } from "../../../work/tasks/import/operations.ts";
import { renderImport } from "../../../work/tasks/import/render.ts";
import { taskShow } from "../../../work/tasks/operations/read.ts";
import { taskCancel, taskUpdate } from "../../../work/tasks/operations/status-changes.ts";
import { taskEdit } from "../../../work/tasks/operations/write.ts";
import { renderStatusChange, renderTask, taskTable } from "../../../work/tasks/render.ts";
import { type McpTool, toolFor } from "../tool.ts";

export const tools: readonly McpTool[] = [
  toolFor(taskShow, { effect: "reads", render: renderTask }),
  toolFor(assign, { effect: "adds", omit: ["force"], render: renderAssigned }),
  toolFor(taskUpdate, { effect: "adds", render: renderStatusChange }),
  toolFor(taskEdit, { effect: "overwrites", render: ({ task }) => taskTable([task]) }),
  toolFor(taskCancel, { effect: "overwrites", omit: ["force"], render: renderStatusChange }),
  toolFor(taskImport, { effect: "overwrites", render: renderImport }),
];
