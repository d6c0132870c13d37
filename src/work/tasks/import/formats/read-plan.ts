// Tells which format a source has, from its content, and reads it.
import { badPlan, checkTaskCount, FORMATS, isOutdated, type Plan, type PlanTask } from "../plan.ts";
import type { Source } from "../source.ts";
import { isBacklogBoard, isBacklogTask, readBacklogBoard, readBacklogFiles } from "./backlog.ts";
import { isJson, readJson } from "./json.ts";
import { readMarkdown } from "./markdown/read.ts";
import { refuseOtherFile } from "./other-files.ts";

export interface ReadOptions {
  /** The only tag of a Task Master file to read. */
  tag?: string;
  nowMs: number;
  /** Returns what a path is called in every worktree. */
  nameOf(path: string): string;
}

export function readPlan(source: Source, options: ReadOptions): Plan {
  const plan = readByFormat(source, options);
  if (options.tag !== undefined && plan.format !== "task-master")
    throw badPlan("Only a file of Task Master has tags, and this is none", "Leave out the tag.");
  if (plan.tasks.length === 0)
    throw badPlan(
      "The plan has no tasks",
      "Write a title per line, or Markdown items such as `- [ ] Add refunds`.",
    );
  checkTaskCount(plan.tasks.length);
  return FORMATS[plan.format].isTracker ? { ...plan, tasks: latestVersions(plan.tasks) } : plan;
}

function readByFormat(source: Source, options: ReadOptions): Plan {
  if ("files" in source) return readBacklogFiles(source.files, options.nameOf);
  const { text } = source;
  if (isJson(source)) return readJson(text, options);
  if (isBacklogTask(text)) return readBacklogFiles([source], options.nameOf);
  if (isBacklogBoard(text)) return readBacklogBoard(text);
  refuseOtherFile(source);
  return readMarkdown(text);
}

/** A merge in git can leave two versions of one task in an export. The later one counts. */
function latestVersions(tasks: readonly PlanTask[]): PlanTask[] {
  const latest = new Map<string | undefined, PlanTask>();
  for (const task of tasks) if (!isOutdated(task, latest.get(task.id))) latest.set(task.id, task);
  return [...latest.values()];
}
