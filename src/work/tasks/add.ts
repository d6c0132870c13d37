import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { addTask, editTask, type TaskEdit } from "../../../coord/tasks/edit.ts";
import type { TaskOutcome, TaskRefusal } from "../../../coord/tasks/outcome.ts";
import { updateTask } from "../../../coord/tasks/status-changes.ts";
import { allTasks, type Task, taskLabel } from "../../../coord/tasks/task.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import { oneLine, slug } from "../../core/text/text.ts";
import type { PlanItem } from "./plan.ts";

export type PlanOutcome = { kind: "ok"; added: Task[]; existing: Task[] } | TaskRefusal;

const NAME_WORDS_CHARS_MAX = 40;
/** Of the uid, so that the files of two clones' T-003 never share a path. */
const NAME_UID_CHARS = 6;

export function addNamedTask(board: Board, agent: Agent, fields: TaskEdit & { title: string }): TaskOutcome {
  const words = slug(board.surroundings.redact(fields.title), NAME_WORDS_CHARS_MAX) || "task";
  const fileName = (number: number, uid: string): string =>
    `${taskLabel(number)}-${words}-${uid.slice(0, NAME_UID_CHARS)}.md`;
  return addTask(board, agent, { ...fields, fileName });
}

/** All or nothing. An item whose title is on the board is not added twice, so a plan can be imported again. */
export function addPlan(
  board: Board,
  agent: Agent,
  items: readonly PlanItem[],
  progress: Progress,
): PlanOutcome {
  return board.attempt<PlanOutcome>(() => {
    const byTitle = tasksByTitle(board);
    const tasks: Task[] = [];
    const isNew = new Set<number>();
    for (const [index, { title, description }] of items.entries()) {
      progress(`Adding tasks: ${index} of ${items.length}`);
      const known = byTitle.get(oneLine(board.surroundings.redact(title)))?.pop();
      const outcome: TaskOutcome = known
        ? { kind: "ok", task: known }
        : addNamedTask(board, agent, { title, description });
      if (outcome.kind !== "ok") return outcome;
      if (!known) isNew.add(index);
      tasks.push(outcome.task);
    }
    // Only now, since an item's parts follow it in the plan and so have later numbers.
    for (const [index, { parts, done }] of items.entries()) {
      // Between tasks that were both there, an order that somebody has since changed stays.
      const after = parts
        .filter((part) => isNew.has(index) || isNew.has(part))
        .flatMap((part) => tasks[part]?.number ?? []);
      const task = tasks[index];
      const outcome = task && complete(board, agent, task, after, done);
      if (outcome?.kind === "ok") tasks[index] = outcome.task;
      else if (outcome) return outcome;
    }
    return {
      kind: "ok",
      added: tasks.filter((_, index) => isNew.has(index)),
      existing: tasks.filter((_, index) => !isNew.has(index)),
    };
  });
}

/** Each list is newest first, so that `pop` pairs repeated titles in order. */
function tasksByTitle(board: Board): Map<string, Task[]> {
  const byTitle = new Map<string, Task[]>();
  for (const task of allTasks(board).reverse()) {
    if (!byTitle.has(task.title)) byTitle.set(task.title, []);
    byTitle.get(task.title)?.push(task);
  }
  return byTitle;
}

function complete(board: Board, agent: Agent, task: Task, after: number[], isTicked: boolean): TaskOutcome {
  const ordered: TaskOutcome =
    after.length > 0 ? editTask(board, agent, task.number, { after }) : { kind: "ok", task };
  // Once a task has been claimed, the board knows better than the plan.
  if (ordered.kind !== "ok" || !isTicked || task.status !== "todo" || task.fence > 0) return ordered;
  return updateTask(board, task.number, { agent, to: "done", reason: "ticked in the plan" });
}
