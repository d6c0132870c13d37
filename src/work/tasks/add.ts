// Adds tasks to the board, singly or from a parsed plan, and chooses the names of their files.
import type { Agent } from "../../../coord/agents/agent.ts";
import type { Board } from "../../../coord/board.ts";
import { addTask, editTask, type TaskEdit } from "../../../coord/tasks/edit.ts";
import type { TaskOutcome, TaskRefusal } from "../../../coord/tasks/outcome.ts";
import { updateTask } from "../../../coord/tasks/status-changes.ts";
import { allTasks, type Task, taskLabel } from "../../../coord/tasks/task.ts";
import type { Progress } from "../../core/terminal/progress.ts";
import { oneLine, slug } from "../../core/text/text.ts";
import type { PlanItem } from "./import-plan.ts";

export type PlanOutcome = { kind: "ok"; added: Task[]; existing: Task[] } | TaskRefusal;

const NAME_WORDS_CHARS_MAX = 40;
/**
 * How much of the uid goes into a file's name, so that two clones that each add a T-003 use different paths.
 */
const NAME_UID_CHARS = 6;

/** Adds a task whose file is named after its title, as in `T-003-add-refunds-4k0x9c.md`. */
export function addNamedTask(board: Board, agent: Agent, fields: TaskEdit & { title: string }): TaskOutcome {
  const words = slug(board.runtime.redact(fields.title), NAME_WORDS_CHARS_MAX) || "task";
  const fileName = (number: number, uid: string): string =>
    `${taskLabel(number)}-${words}-${uid.slice(0, NAME_UID_CHARS)}.md`;
  return addTask(board, agent, { ...fields, fileName });
}

/**
 * Adds a plan's items, all or none. An item whose title is already on the board is not added twice, so a plan
 * can be imported again after it has grown.
 */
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
      const known = byTitle.get(oneLine(board.runtime.redact(title)))?.pop();
      const outcome: TaskOutcome = known
        ? { kind: "ok", task: known }
        : addNamedTask(board, agent, { title, description });
      if (outcome.kind !== "ok") return outcome;
      if (!known) isNew.add(index);
      tasks.push(outcome.task);
    }
    // Prerequisites are linked in a second pass, because nested items come after their parent in the plan.
    for (const [index, { parts, done }] of items.entries()) {
      // Two tasks that both existed before are not linked again, since somebody may have removed that link.
      const after = parts
        .filter((part) => isNew.has(index) || isNew.has(part))
        .flatMap((part) => tasks[part]?.number ?? []);
      const task = tasks[index];
      const outcome = task && linkAndTick(board, agent, task, after, done);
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

/**
 * Groups the board's tasks by title. Each list is newest first, so `pop` matches repeated titles in order.
 */
function tasksByTitle(board: Board): Map<string, Task[]> {
  const byTitle = new Map<string, Task[]>();
  for (const task of allTasks(board).reverse()) {
    if (!byTitle.has(task.title)) byTitle.set(task.title, []);
    byTitle.get(task.title)?.push(task);
  }
  return byTitle;
}

function linkAndTick(
  board: Board,
  agent: Agent,
  task: Task,
  after: number[],
  isTicked: boolean,
): TaskOutcome {
  const ordered: TaskOutcome =
    after.length > 0 ? editTask(board, agent, task.number, { after }) : { kind: "ok", task };
  // A tick finishes only a task that was never claimed. After a claim, the board is more current than the
  // plan.
  if (ordered.kind !== "ok" || !isTicked || task.status !== "todo" || task.fence > 0) return ordered;
  return updateTask(board, task.number, { agent, to: "done", reason: "ticked in the plan" });
}
