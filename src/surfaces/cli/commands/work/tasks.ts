import { lines, wrap } from "../../../../core/terminal/layout.ts";
import { plural } from "../../../../core/text/text.ts";
import { taskImportFromDisk } from "../../../../work/tasks/import/operations.ts";
import { renderImport } from "../../../../work/tasks/import/render.ts";
import { readSource } from "../../../../work/tasks/import/source.ts";
import { taskExport, taskList, taskReport, taskShow } from "../../../../work/tasks/operations/read.ts";
import { taskCancel, taskUpdate } from "../../../../work/tasks/operations/status-changes.ts";
import { taskAdd, taskEdit } from "../../../../work/tasks/operations/write.ts";
import { renderAdded, renderStatusChange, renderTask, taskTable } from "../../../../work/tasks/render.ts";
import type { CliCommand } from "../../command.ts";
import { operationCommand } from "../../operation-command.ts";
import { readText } from "../../read-text.ts";

export const commands: CliCommand[] = [
  operationCommand(taskAdd, {
    example: 'task add "Add refunds" --after T-001 --priority high',
    positional: ["title"],
    render: renderAdded,
  }),
  operationCommand(taskImportFromDisk, {
    example: "task import plan.md",
    supplied: {
      key: "source",
      declare: (command) => command.argument("<file>", "The plan, or a Backlog.md folder; - is stdin"),
      read: ({ arguments: [file] }) => readSource(String(file), readText),
    },
    render: renderImport,
  }),
  operationCommand(taskList, { example: "task list --ready", render: ({ tasks }) => taskTable(tasks) }),
  operationCommand(taskShow, { example: "task show T-001", positional: ["task"], render: renderTask }),
  operationCommand(taskUpdate, {
    example: 'task update T-001 blocked "Needs an API key"',
    positional: ["task", "status", "reason"],
    render: renderStatusChange,
  }),
  operationCommand(taskEdit, {
    example: "task edit T-002 --priority urgent",
    positional: ["task"],
    render: ({ task }) => taskTable([task]),
  }),
  operationCommand(taskCancel, {
    example: 'task cancel T-003 "Covered by T-001"',
    positional: ["task", "reason"],
    render: renderStatusChange,
  }),
  operationCommand(taskExport, {
    example: "task export",
    render: ({ folder, written, unchanged }) =>
      lines(
        wrap(`Wrote ${plural(written.length, "file")}, with ${unchanged} up to date, in ${folder}`),
        written.length > 0 && "Commit them before you merge, or git will refuse to touch them.",
      ),
  }),
  operationCommand(taskReport, { example: "task report", render: ({ path }) => wrap(`Wrote ${path}`) }),
];
