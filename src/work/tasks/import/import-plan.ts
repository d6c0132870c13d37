// Runs an import from its source to its result.
import type { Agent } from "../../../../coord/agents/agent.ts";
import type { Board } from "../../../../coord/board.ts";
import { reloadTask } from "../../../../coord/tasks/task.ts";
import { relativeToWorktree } from "../../../core/git/repository.ts";
import { oneLine } from "../../../core/text/text.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { taskListOf } from "../operations/task-file-sync.ts";
import { type TaskView, taskView } from "../views.ts";
import { cleanPlan } from "./clean.ts";
import { readPlan } from "./formats/read-plan.ts";
import { mergePlan } from "./merging/merge.ts";
import type { PlanFormat, Skipped } from "./plan.ts";
import type { Source } from "./source.ts";

export interface ImportOptions {
  name?: string;
  tag?: string;
  dry_run?: boolean;
}

export interface ImportResult {
  format: PlanFormat;
  dry_run: boolean;
  /** The tasks that were added. */
  tasks: TaskView[];
  /** The plan's tasks that the board already had, each with the names of the fields that changed. */
  existing: (TaskView & { changes: string[] })[];
  /** Open tasks that an earlier version of the plan had, and this one lacks. */
  missing: TaskView[];
  skipped: Skipped[];
}

export async function importPlan(
  context: KnowledgeContext,
  source: Source,
  { name, tag, dry_run = false }: ImportOptions,
): Promise<ImportResult> {
  const { repository, redact } = context.workspace;
  const nameOf = (path: string): string => (repository && relativeToWorktree(repository, path)) ?? path;
  const plan = cleanPlan(readPlan(source, { tag, nameOf, nowMs: Date.now() }), redact);
  const named = name ?? (source.path && nameOf(source.path));
  const file = named ? oneLine(redact(named)) : undefined;
  const tasks = await taskListOf(context);
  const { board } = context;

  function run(agent: Agent): ImportResult {
    // Merging fills in the plan's tasks, and may have to run again on a newer copy of the team's list.
    const merged = mergePlan(
      { ...plan, tasks: plan.tasks.map((task) => ({ ...task })) },
      { board, agent, file, progress: context.report.progress },
    );
    const view = (uid: string): TaskView => taskView(reloadTask(board, { uid }));
    return {
      format: plan.format,
      dry_run,
      tasks: merged.added.map(view),
      existing: [...merged.existing].map(([uid, changes]) => ({ ...view(uid), changes })),
      missing: merged.missing.map(view),
      skipped: merged.skipped.map(({ what, why }) => ({ what: redact(what), why: redact(why) })),
    };
  }
  if (dry_run) {
    await tasks.refresh();
    return rolledBack(board, () => run(context.author));
  }
  const { author } = context;
  return tasks.change(() => run(author));
}

/** A dry run is the real import in a transaction that is rolled back, so the two cannot differ. */
function rolledBack<Result>(board: Board, work: () => Result): Result {
  return board.attempt(() => ({ kind: "dry_run", result: work() })).result;
}
