// Puts a plan's tasks in the board's terms. Each gets its uid, and its prerequisites become uids.
import type { Board } from "../../../../../coord/board.ts";
import { randomId } from "../../../../../coord/ids.ts";
import { plannedUids } from "../../../../../coord/tasks/plans.ts";
import { allTasks, type Task, taskLabel } from "../../../../../coord/tasks/task.ts";
import { matchTasks } from "../matching/match-tasks.ts";
import type { PlanFormat, PlanTask, Skipped } from "../plan.ts";
import type { KnownPlan } from "../snapshot.ts";
import { cycleTest } from "./cycles.ts";
import { assumedSnapshot, type KnownTask, mergedNeeds } from "./update.ts";

export interface ResolvedTask {
  planned: PlanTask;
  /** The uid that it has on the board, or will get. */
  uid: string;
  needs: string[];
  /** Undefined if it is new. */
  known?: KnownTask;
}

export function resolveTasks(
  board: Board,
  format: PlanFormat,
  order: ReadonlyMap<PlanTask, ReadonlySet<PlanTask>>,
  stored: KnownPlan,
): { tasks: ResolvedTask[]; skipped: Skipped[] } {
  const byUid = new Map(allTasks(board).map((task) => [task.uid, task]));
  const inPlans = plannedUids(board);
  const unplanned = [...byUid.values()].filter(({ uid }) => !inPlans.has(uid));
  const matched = matchTasks({ format, tasks: [...order.keys()] }, stored, { byUid, unplanned });
  const uids = new Map([...order.keys()].map((planned) => [planned, matched.get(planned) ?? randomId()]));

  const tasks = [...uids].map(([planned, uid]): ResolvedTask => {
    const needs = [...(order.get(planned) ?? [])].flatMap((need) => uids.get(need) ?? []);
    const task = byUid.get(uid);
    if (!task) return { planned, uid, needs };
    const oldNeeds = needs.filter((need) => byUid.has(need));
    const last = stored.snapshots.get(uid) ?? assumedSnapshot(board, task, planned, oldNeeds);
    return { planned, uid, needs, known: { task, last } };
  });
  return { tasks, skipped: dropCycles(tasks, byUid) };
}

/** Removes the new prerequisites that would make a cycle with those that were set on the board. */
function dropCycles(tasks: readonly ResolvedTask[], onBoard: ReadonlyMap<string, Task>): Skipped[] {
  const before = new Map(
    [...onBoard].map(([uid, task]) => [uid, task.prerequisites.map((need) => need.uid)]),
  );
  const after = new Map(before);
  for (const { uid, needs, known } of tasks)
    after.set(uid, mergedNeeds(before.get(uid) ?? [], known?.last.needs ?? [], needs));
  const isOnCycle = cycleTest(after);
  const names = new Map(
    tasks.map(({ uid, known, planned }) => [uid, known ? taskLabel(known.task.number) : planned.title]),
  );
  const why = "that would make a cycle with prerequisites that were set on the board";
  return tasks.flatMap((task) => {
    const old = [...(before.get(task.uid) ?? []), ...(task.known?.last.needs ?? [])];
    const dropped = task.needs.filter((need) => isOnCycle(task.uid, need) && !old.includes(need));
    task.needs = task.needs.filter((need) => !dropped.includes(need));
    return dropped.map((need) => ({ what: `${names.get(task.uid)} after ${names.get(need)}`, why }));
  });
}
