// Writes ROADMAP.md, an overview of the tasks by status, for `waysign task report`.
import { join, posix } from "node:path";
import { lineOfStatus } from "../../../../coord/tasks/log.ts";
import {
  allTasks,
  DEFAULT_PRIORITY,
  openPrerequisites,
  type Task,
  taskLabel,
} from "../../../../coord/tasks/task.ts";
import { WaysignError } from "../../../core/errors.ts";
import { inline } from "../../../core/text/markdown.ts";
import { clip, oneLine } from "../../../core/text/text.ts";
import {
  ignoreInGit,
  insideWorktree,
  readProjectFile,
  requireWorktree,
  writeProjectFile,
} from "../../../core/workspace/project-files.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";

const NAME = "ROADMAP.md";
const STAMP = "<!-- Made by `waysign task report`. Changes here are overwritten. -->";
const REASON_CHARS_MAX = 200;

const SECTIONS: [string, (task: Task) => boolean][] = [
  ["Doing", ({ status }) => status === "doing"],
  ["Blocked", ({ status }) => status === "blocked"],
  ["To do", ({ status }) => status === "todo"],
  ["Done", ({ status, cancelled }) => status === "done" && !cancelled],
  ["Cancelled", ({ cancelled }) => cancelled],
];

/**
 * Writes the roadmap and returns its path. If the project has its own ROADMAP.md at the top of the worktree,
 * this one goes beside the folder of task files.
 */
export function writeRoadmap(workspace: Workspace): string {
  const repository = requireWorktree(workspace);
  const { board, config } = workspace;
  const candidates = [NAME, posix.join(posix.dirname(config.settings["tasks.folder"]), NAME)];
  const relativePath = candidates.find((candidate) => isOurs(insideWorktree(workspace, candidate)));
  if (!relativePath) {
    throw new WaysignError("file_unwritable", {
      message: `This project has a ${NAME} of its own in ${[...new Set(candidates)].join(" and in ")}.`,
      next: "It was left alone. See the tasks with `waysign task list`.",
    });
  }
  ignoreInGit(repository, relativePath);
  const sections = board.read(() => {
    const tasks = allTasks(board);
    return SECTIONS.flatMap(([title, belongs]) => {
      const items = tasks.filter(belongs).map((task) => describe(workspace, task));
      return items.length > 0 ? [`## ${title} (${items.length})`, items.join("\n")] : [];
    });
  });
  const path = join(repository.worktree, relativePath);
  writeProjectFile(path, `${[STAMP, "# Roadmap", ...sections].join("\n\n")}\n`);
  return path;
}

/** Whether the path may be written: no file is there yet, or waysign wrote the one that is. */
function isOurs(path: string | undefined): boolean {
  return path !== undefined && (readProjectFile(path)?.startsWith(STAMP) ?? true);
}

function describe({ board }: Workspace, task: Task): string {
  const waits = openPrerequisites(task).map(({ number }) => taskLabel(number));
  const reason = ["blocked", "done"].includes(task.status) ? lineOfStatus(board, task)?.reason : undefined;
  const notes = [
    task.holder,
    task.status !== "done" && task.priority !== DEFAULT_PRIORITY && task.priority,
    task.status !== "done" && waits.length > 0 && `after ${waits.join(", ")}`,
    task.issue,
    reason && clip(oneLine(reason), REASON_CHARS_MAX),
  ].filter(Boolean);
  return `- **${taskLabel(task.number)}** ${inline([task.title, ...notes].join(" · "))}`;
}
