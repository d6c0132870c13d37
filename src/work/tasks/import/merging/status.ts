// Applies a status from a plan to a task, unless the board knows better.
import type { Agent } from "../../../../../coord/agents/agent.ts";
import type { Board } from "../../../../../coord/board.ts";
import { appendChange, lineOfStatus, type TaskChange } from "../../../../../coord/tasks/log.ts";
import type { Task } from "../../../../../coord/tasks/task.ts";
import { isOutdated, type PlanStatus, type PlanTask } from "../plan.ts";
import type { Snapshot } from "../snapshot.ts";

const CHANGES: Record<PlanStatus, Pick<TaskChange, "kind" | "to">> = {
  todo: { kind: "updated", to: "todo" },
  doing: { kind: "updated", to: "doing" },
  blocked: { kind: "updated", to: "blocked" },
  deferred: { kind: "updated", to: "blocked" },
  done: { kind: "finished", to: "done" },
  cancelled: { kind: "cancelled", to: "done" },
};

export function hasStatus(task: Task, status: PlanStatus): boolean {
  return task.status === CHANGES[status].to && task.cancelled === (status === "cancelled");
}

/** Returns why the task keeps the status that it has on the board, or undefined if it takes the plan's. */
export function reasonToKeepStatus(
  board: Board,
  task: Task,
  planned: PlanTask,
  last: Snapshot,
): string | undefined {
  if (task.holder) return `${task.holder} holds it`;
  if (task.status !== "done") return undefined;
  // Only an import's own work is undone, and only by an export whose date shows that it is the newer one.
  const isImported = lineOfStatus(board, task)?.agentId === null && task.fence === 0;
  return isImported && isOutdated(last, planned)
    ? undefined
    : `it is ${task.cancelled ? "cancelled" : "done"} on the board`;
}

export function setStatus(board: Board, agent: Agent, task: Task, status: PlanStatus): void {
  appendChange(board, task, { ...CHANGES[status], agent, reason: `${status} in the plan`, isReported: true });
}
