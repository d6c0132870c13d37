// Writes task files. An existing file gets new log lines, and its head is rewritten only when needed, so that
// a person's additions are kept and git has little to merge.

import { join } from "node:path";
import type { Board } from "../../../../coord/board.ts";
import { fieldsOf } from "../../../../coord/tasks/fields.ts";
import { type LogLine, logOf } from "../../../../coord/tasks/log.ts";
import type { Task } from "../../../../coord/tasks/task.ts";
import type { Progress } from "../../../core/terminal/progress.ts";
import {
  ensureUnionMerge,
  projectFolder,
  readProjectFile,
  writeProjectFile,
} from "../../../core/workspace/project-files.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { parseTaskFile, splitLines, TASK_FILE_PROBLEMS } from "./format.ts";
import { hasMergedHeads, headEnd, isHeadLine, renderHead } from "./head.ts";
import { isLogLine, renderLogLine } from "./log-line.ts";

export interface ExportResult {
  folder: string;
  written: string[];
  warnings: string[];
}

export function writeTaskFiles(
  workspace: Workspace,
  tasks: readonly Task[],
  progress?: Progress,
): ExportResult {
  const { board } = workspace;
  const folder = projectFolder(workspace, "tasks.folder");
  const exported: ExportResult = { folder, written: [], warnings: [] };
  ensureUnionMerge(folder, "T-*.md");
  for (const [index, task] of tasks.entries()) {
    progress?.(`Writing task files: ${index} of ${tasks.length}`);
    const path = join(folder, task.fileName);
    const source = readProjectFile(path);
    const parsed = source === undefined ? undefined : parseTaskFile(task.fileName, source, workspace.redact);
    if (parsed && (parsed.kind !== "task" || parsed.task.uid !== task.uid)) {
      exported.warnings.push(
        `${path} was left alone: it ${TASK_FILE_PROBLEMS[parsed.kind === "task" ? "foreign" : parsed.kind]}.`,
      );
      continue;
    }
    const text = board.read(() => updatedFile(board, task, source, parsed?.task.log ?? []));
    if (text === undefined) continue;
    writeProjectFile(path, text);
    exported.written.push(path);
  }
  return exported;
}

/** Returns the file's new text, or undefined if it needs no change. */
function updatedFile(
  board: Board,
  task: Task,
  source: string | undefined,
  filedLog: readonly LogLine[],
): string | undefined {
  const filed = new Set(filedLog.map(({ id }) => id));
  const newLines = logOf(board, task).filter(({ id }) => !filed.has(id));
  const old = splitLines(source?.trimEnd() ?? "## Log\n");
  const needsHead = source === undefined || newLines.some(({ edit }) => edit) || hasMergedHeads(old);
  if (newLines.length === 0 && !needsHead) return undefined;

  const head = renderHead(task.uid, task.filedAs ?? task.number, fieldsOf(board, task), task.prerequisites);
  const lines = needsHead ? withHead(old, head) : old;
  const logEnd = lines.findLastIndex(isLogLine) + 1 || lines.length;
  const lineEnd = source?.includes("\r\n") ? "\r\n" : "\n";
  const added = newLines.map((line) => renderLogLine(line, board.runtime.redact));
  return lines.toSpliced(logEnd, 0, ...added).join(lineEnd) + lineEnd;
}

/** Replaces the head's generated lines, and keeps any that a person has added there. */
function withHead(lines: readonly string[], head: readonly string[]): string[] {
  const end = headEnd(lines);
  const notes = lines
    .slice(0, end)
    .filter((line) => !isHeadLine(line))
    .join("\n")
    .trim();
  return [...head, "", ...(notes ? [...notes.split("\n"), ""] : []), ...lines.slice(end)];
}
