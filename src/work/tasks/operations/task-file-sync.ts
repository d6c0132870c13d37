// Keeps the board and the task files in step for operations on tasks: changed files are read before an
// operation, and a finished task's file is written after it.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Board } from "../../../../coord/board.ts";
import { ifWritable } from "../../../../coord/sqlite/fault.ts";
import type { Task } from "../../../../coord/tasks/task.ts";
import { messageOf } from "../../../core/errors.ts";
import type { Context } from "../../../core/operations/context.ts";
import { insideWorktree } from "../../../core/workspace/project-files.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { openTaskList, refreshTasks } from "../../sharing/open-list.ts";
import { type TaskList, withPrecondition } from "../../sharing/task-list.ts";

/** Whether the project has opted in to task files, which it does by having their folder. */
function hasTaskFiles({ workspace }: Context): boolean {
  const { repository, config } = workspace;
  const folder = config.settings["tasks.folder"];
  if (!repository || !existsSync(join(repository.worktree, folder))) return false;
  return insideWorktree(workspace, folder) !== undefined;
}

/** Returns the board, after merging in any task files that have changed in the caller's worktree. */
export async function boardWithTaskFiles(context: Context): Promise<Board> {
  if (hasTaskFiles(context)) {
    const { readChangedTaskFiles } = await import("../task-files/read.ts");
    const isRead = ifWritable(() => {
      for (const warning of readChangedTaskFiles(context.workspace)) context.warn(warning);
    });
    if (!isRead)
      context.warn("The board cannot be written, so what is new in the task files is missing here.");
  }
  return context.board;
}

/** As `boardWithTaskFiles`, with what is new in the team's list too. */
export async function currentBoard(context: KnowledgeContext): Promise<Board> {
  const board = await boardWithTaskFiles(context);
  await refreshTasks(context);
  return board;
}

/** The list in which to change tasks, with what is new in the task files. */
export async function taskListOf(context: KnowledgeContext): Promise<TaskList> {
  await boardWithTaskFiles(context);
  const list = await openTaskList(context);
  return context.precondition ? withPrecondition(list, context.precondition) : list;
}

/**
 * Writes a task's file if the project uses task files, and returns its path. The change is already on the
 * board, so a failure to write is only a warning.
 */
export async function recordInFile(context: Context, task: Task): Promise<string | null> {
  if (!hasTaskFiles(context)) return null;
  try {
    const { writeTaskFiles } = await import("../task-files/write.ts");
    const { written, warnings } = writeTaskFiles(context.workspace, [task]);
    for (const warning of warnings) context.warn(warning);
    return written[0] ?? null;
  } catch (error) {
    context.warn(`${messageOf(error)} Write the task's file later, with \`waysign task export\`.`);
    return null;
  }
}
