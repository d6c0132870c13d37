import * as z from "zod/mini";
import { reservationsOf } from "../../../../coord/reservations/reservations.ts";
import {
  type ClaimOptions,
  claimNext,
  claimNextIfIndependent,
  claimTask,
} from "../../../../coord/tasks/claims.ts";
import { finishedPrerequisites } from "../../../../coord/tasks/ready.ts";
import {
  descriptionOf,
  reloadTask,
  type Task,
  taskLabel,
  tasksHeldBy,
} from "../../../../coord/tasks/task.ts";
import type { Context } from "../../../core/operations/context.ts";
import { flag, taskId } from "../../../core/operations/fields.ts";
import { defineOperation } from "../../../core/operations/operation.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { areasOf, pathList, warnOfRemoteReservations } from "../../reservations/paths.ts";
import type { TaskList } from "../../sharing/task-list.ts";
import { handoverOf } from "../handover.ts";
import { PREREQUISITE_CHECKS } from "../limits.ts";
import { type MissingWork, missingWork } from "../unmerged-work.ts";
import { labelsOf, taskView } from "../views.ts";
import { taskOrThrow } from "./refusals.ts";
import { taskListOf } from "./task-file-sync.ts";

export const claim = defineOperation({
  name: "claim",
  summary: "Take a task, so that no other agent starts it.",
  input: z
    .object({
      task: z.optional(taskId),
      next: flag("Take the best task that is ready"),
      files: z.optional(pathList("Reserve these paths or globs for as long as you hold the task")),
      force: flag("For a person: take it even from a live holder, who is told"),
    })
    .check(
      z.refine(
        ({ task, next }) => (task !== undefined) !== Boolean(next),
        "needs either a task's id, before any --files, or --next",
      ),
      z.refine(({ next, force }) => !(next && force), "can force only a task that is named"),
    ),
  async run(context: KnowledgeContext, { task: number, files, force }) {
    const { repository } = context.workspace;
    const areas = await areasOf(context, files);
    const tasks = await taskListOf(context);
    const { board, agent } = context;
    const task = await (number === undefined
      ? claimBest(context, tasks, { areas })
      : tasks.claim(() => taskOrThrow(board, claimTask(board, agent, number, { force, areas })), {
          agent,
          areas,
        }));
    warnOfRemoteReservations(context, areas);

    const prerequisites = task.prerequisites.map((prerequisite) => reloadTask(board, prerequisite));
    return {
      task: { ...taskView(task), description: descriptionOf(board, task) },
      missing_prerequisites: (await missingWork(board, repository, prerequisites)).map(missingView),
      cancelled_prerequisites: labelsOf(prerequisites.filter(({ cancelled }) => cancelled)),
      handover: handoverOf(context.workspace, task),
      reserved: reservationsOf(board, agent)
        .filter(({ taskNumber }) => taskNumber === task.number)
        .map(({ path }) => path),
      also_holds: labelsOf(tasksHeldBy(board, agent.id).filter(({ uid }) => uid !== task.uid)),
    };
  },
});

async function claimBest(
  { board, agent, workspace }: Context,
  tasks: TaskList,
  options: ClaimOptions,
): Promise<Task> {
  const claimIfIndependent = (): Task | undefined => {
    const outcome = claimNextIfIndependent(board, agent, options);
    return outcome && taskOrThrow(board, outcome);
  };
  const independent = await tasks.claim(claimIfIndependent, { ...options, agent, next: "independent" });
  if (independent) return independent;
  // Git is slow, so it is asked without holding the board's lock. `claimNext` then chooses again under the
  // lock.
  const candidates = finishedPrerequisites(board, PREREQUISITE_CHECKS.commits);
  const missing = await missingWork(board, workspace.repository, candidates, {
    squashChecksMax: PREREQUISITE_CHECKS.squashes,
  });
  const lacking = missing.map(({ task }) => task.uid);
  const claimInOrder = (): Task => taskOrThrow(board, claimNext(board, agent, lacking, options));
  return tasks.claim(claimInOrder, { ...options, agent, next: { lacking } });
}

function missingView({ task, line, commit, isFetched }: MissingWork) {
  return {
    id: taskLabel(task.number),
    title: task.title,
    branch: line.branch,
    worktree: line.worktree,
    commit,
    fetched: isFetched,
  };
}
