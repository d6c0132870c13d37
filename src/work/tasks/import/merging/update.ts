// Updates one task of the board from its plan.

import type { Agent } from "../../../../../coord/agents/agent.ts";
import type { Board } from "../../../../../coord/board.ts";
import { changeFields } from "../../../../../coord/tasks/edit.ts";
import { digestOf } from "../../../../../coord/tasks/erasure.ts";
import { fieldsOf, type TaskFields } from "../../../../../coord/tasks/fields.ts";
import { logOf } from "../../../../../coord/tasks/log.ts";
import { DEFAULT_PRIORITY, descriptionOf, type Task, taskLabel } from "../../../../../coord/tasks/task.ts";
import { isOutdated, type PlanTask, type Skipped } from "../plan.ts";
import { hashOf, type Snapshot, snapshotOf } from "../snapshot.ts";
import { hasStatus, reasonToKeepStatus, setStatus } from "./status.ts";

export interface KnownTask {
  task: Task;
  last: Snapshot;
}

export interface Update {
  /** The names of the fields that changed. */
  changes: string[];
  skipped: Skipped[];
  snapshot: Snapshot;
}

export function updateFromPlan(
  board: Board,
  agent: Agent,
  known: KnownTask,
  planned: PlanTask,
  needs: string[],
): Update {
  const { task, last } = known;
  const label = taskLabel(task.number);
  const isOld = isOutdated(planned, last);
  const edit = { ...(!isOld && changedFields(planned, last)), ...changedNeeds(board, known, needs) };
  const changes = Object.keys(edit).length > 0 ? changeFields(board, agent, task, edit) : [];
  if (isOld) {
    const skipped = [{ what: label, why: "a newer version of it has been imported" }];
    return { changes, skipped, snapshot: { ...last, needs } };
  }

  const snapshot = snapshotOf(planned, needs, last);
  const { status } = planned;
  if (!status || status === last.status || hasStatus(task, status)) return { changes, skipped: [], snapshot };
  const why = reasonToKeepStatus(board, task, planned, last);
  if (!why) {
    setStatus(board, agent, task, status);
    return { changes: [...changes, "status"], skipped: [], snapshot };
  }
  // The change stays pending while the task is held, and an import after its release applies it.
  if (task.holder) snapshot.status = last.status;
  return { changes, skipped: [{ what: `Setting ${label} to ${status}`, why }], snapshot };
}

/**
 * Stands in for the snapshot of a task that was on the board before its plan was known. It lets the plan fill
 * in what the task lacks, and overwrite nothing. `oldNeeds` are its prerequisites among the board's tasks.
 */
export function assumedSnapshot(board: Board, task: Task, planned: PlanTask, oldNeeds: string[]): Snapshot {
  const log = logOf(board, task);
  const isUntouched = log.every(({ kind }) => kind === "added" || kind === "edited");
  return {
    title: task.title,
    descriptionHash: hashOf(descriptionOf(board, task) && (planned.description ?? "")),
    priority: task.priority === DEFAULT_PRIORITY ? task.priority : planned.priority,
    issue: task.issue ? planned.issue : undefined,
    status: isUntouched ? "todo" : planned.status,
    // Somebody may have removed one of these on purpose.
    needs: log.some(({ edit }) => edit?.after) ? oldNeeds : [],
  };
}

/** The prerequisites on the board, less those that have left the plan, and with those that are new in it. */
export function mergedNeeds(
  onBoard: readonly string[],
  last: readonly string[],
  now: readonly string[],
): string[] {
  const [had, has] = [new Set(last), new Set(now)];
  const kept = onBoard.filter((uid) => has.has(uid) || !had.has(uid));
  return [...new Set([...kept, ...now.filter((uid) => !had.has(uid))])];
}

function changedFields(
  { title, description, priority, issue }: PlanTask,
  last: Snapshot,
): Partial<TaskFields> {
  return {
    ...(title !== last.title && { title }),
    ...(description !== undefined && hashOf(description) !== last.descriptionHash && { description }),
    ...(priority !== undefined && priority !== last.priority && { priority }),
    ...(issue !== undefined &&
      issue !== last.issue &&
      !(issue && digestOf(issue) === last.issue) && { issue }),
  };
}

function changedNeeds(
  board: Board,
  { task, last }: KnownTask,
  needs: readonly string[],
): Partial<TaskFields> {
  if (String(needs) === String(last.needs)) return {};
  return { after: mergedNeeds(fieldsOf(board, task).after, last.needs, needs) };
}
