// Reads task files into the board when their folder has changed, as it does after a clone, checkout or merge.

import { lstatSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Board } from "../../../../coord/board.ts";
import { defineFact, deleteFacts } from "../../../../coord/facts.ts";
import { mergeTasksFromFiles, type TaskFromFile } from "../../../../coord/tasks/merge-from-files.ts";
import { type Task, taskLabel } from "../../../../coord/tasks/task.ts";
import { messageOf } from "../../../core/errors.ts";
import { FILE_TIME_GRAIN_MS } from "../../../core/files/stamps.ts";
import { insideWorktree, readProjectFile } from "../../../core/workspace/project-files.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { parseTaskFile, TASK_FILE_NAME, TASK_FILE_PROBLEMS } from "./format.ts";

/** The prefix of the board fact that records when a folder of task files was last read. */
const SCAN_OF = "task files in ";

interface FolderScan {
  inode: number;
  changedAtMs: number;
  readAtMs: number;
}

/** Reads the files that have changed since the last read, and returns warnings for the user. */
export function readChangedTaskFiles(workspace: Workspace): string[] {
  const { board, repository, config } = workspace;
  const folder = repository && insideWorktree(workspace, config.settings["tasks.folder"]);
  const stats = folder ? statSync(folder, { throwIfNoEntry: false }) : undefined;
  if (!folder || !stats?.isDirectory()) return [];

  const scanFact = defineFact<FolderScan>(`${SCAN_OF}${folder}`);
  const last = scanFact.read(board);
  const scan = { inode: stats.ino, changedAtMs: stats.ctimeMs, readAtMs: Date.now() };
  const sinceMs =
    last?.inode === scan.inode && last.readAtMs <= scan.readAtMs ? last.readAtMs - FILE_TIME_GRAIN_MS : 0;
  if (last?.changedAtMs === scan.changedAtMs && scan.changedAtMs < sinceMs) return [];

  const warnings: string[] = [];
  const filed = readdirSync(folder)
    .filter((name) => TASK_FILE_NAME.test(name))
    .filter((name) => (lstatSync(join(folder, name), { throwIfNoEntry: false })?.ctimeMs ?? -1) >= sinceMs)
    .flatMap((name) => readOne(workspace, join(folder, name), name, warnings));
  const renumbered = board.write(() => {
    scanFact.write(board, scan);
    return mergeTasksFromFiles(board, filed);
  });
  return [...warnings, ...renumbered.map(describeRenumbering)];
}

function describeRenumbering({ number, filedAs, fileName }: Task): string {
  return `Two clones used ${taskLabel(filedAs ?? number)}. Both tasks are kept: the one in ${fileName} is ${taskLabel(number)} here.`;
}

function readOne({ redact }: Workspace, path: string, name: string, warnings: string[]): TaskFromFile[] {
  try {
    const parsed = parseTaskFile(name, readProjectFile(path) ?? "", redact);
    if (parsed.kind !== "task") {
      warnings.push(`${path} ${TASK_FILE_PROBLEMS[parsed.kind]}.`);
      return [];
    }
    const [badLine] = parsed.badLines;
    if (badLine) warnings.push(`${path}:${badLine}: this log line cannot be read, and is left out.`);
    return [parsed.task];
  } catch (error) {
    warnings.push(`${path} cannot be read: ${messageOf(error)}.`);
    return [];
  }
}

/** Forgets when task files were last read, so that all of them are read again. */
export function forgetTaskFileScans(board: Board): void {
  deleteFacts(board, SCAN_OF);
}
