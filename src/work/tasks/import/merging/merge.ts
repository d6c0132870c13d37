// Merges a plan into the board: adds its new tasks, and applies to the others what has changed in it.
import type { Agent } from "../../../../../coord/agents/agent.ts";
import type { Board } from "../../../../../coord/board.ts";
import { createTask } from "../../../../../coord/tasks/edit.ts";
import { savePlan, storedPlans } from "../../../../../coord/tasks/plans.ts";
import { DEFAULT_PRIORITY, reloadTask } from "../../../../../coord/tasks/task.ts";
import type { Progress } from "../../../../core/terminal/progress.ts";
import { fileNamedAfter } from "../../add.ts";
import { taskOrThrow } from "../../operations/refusals.ts";
import { findPlan } from "../matching/find-plan.ts";
import { FORMATS, type Plan, type PlanTask, type Skipped } from "../plan.ts";
import {
  type KnownPlan,
  type Snapshot,
  snapshotOf,
  withEarlierExports,
  withFormerTasks,
  withRecognisedTitles,
} from "../snapshot.ts";
import { orderTasks } from "./prerequisites.ts";
import { type ResolvedTask, resolveTasks } from "./resolve.ts";
import { hasStatus, setStatus } from "./status.ts";
import { updateFromPlan } from "./update.ts";

export interface Merge {
  board: Board;
  agent: Agent;
  /** What the plan's file is called in every worktree. */
  file: string | undefined;
  progress: Progress;
}

/** Tasks are given by their uids. */
export interface Merged {
  added: string[];
  /** The plan's tasks that the board already had, each with the names of the fields that changed. */
  existing: Map<string, string[]>;
  /** Open tasks that an earlier version of the plan had, and this one lacks. */
  missing: string[];
  skipped: Skipped[];
}

export function mergePlan(plan: Plan, merge: Merge): Merged {
  const { board } = merge;
  return board.write(() => {
    const stored = storedPlan(board, plan, merge.file);
    const { tasks, absent } = withEarlierExports(plan, stored);
    for (const task of tasks) task.issue ??= referenceTo(task, plan, stored.file);
    const ordered = orderTasks(tasks);
    const resolved = resolveTasks(board, plan.format, ordered.needs, stored);
    const skipped = [...plan.skipped, ...ordered.skipped, ...resolved.skipped];
    const merged: Merged = { added: [], existing: new Map(), missing: [], skipped };
    const snapshots = new Map<string, Snapshot>();
    const present = new Set<string>();

    for (const [index, { planned, uid, needs, known }] of resolved.tasks.entries()) {
      merge.progress(`Importing tasks: ${index} of ${resolved.tasks.length}`);
      if (!absent.has(planned)) present.add(uid);
      if (known) {
        const update = updateFromPlan(board, merge.agent, known, planned, needs);
        snapshots.set(uid, update.snapshot);
        skipped.push(...update.skipped);
        if (present.has(uid) || update.changes.length > 0) merged.existing.set(uid, update.changes);
      } else {
        addFromPlan(merge, { planned, uid, needs });
        snapshots.set(uid, snapshotOf(planned, needs, undefined));
        merged.added.push(uid);
      }
    }
    savePlan(board, { ...stored, snapshots: withFormerTasks(snapshots, stored) });
    return { ...merged, missing: missingTasks(board, plan, stored, present) };
  });
}

/** Returns what the board knows of this plan, which for a new one is only its name. */
function storedPlan(board: Board, plan: Plan, file: string | undefined): KnownPlan {
  const candidates = storedPlans<Snapshot>(board, plan.format).map((one) => withRecognisedTitles(one, plan));
  const known = findPlan(plan, file, candidates);
  return {
    id: known?.id,
    format: plan.format,
    file: file ?? known?.file ?? null,
    title: plan.title ?? known?.title ?? null,
    snapshots: known?.snapshots ?? new Map(),
  };
}

/** Says where a task without a link comes from, so that its holder can find it there. */
function referenceTo({ id }: PlanTask, { format }: Plan, file: string | null): string | null {
  if (id === undefined) return null;
  return file && !FORMATS[format].isTracker ? `${id} in ${file}` : id;
}

function addFromPlan({ board, agent, file }: Merge, { planned, uid, needs }: ResolvedTask): void {
  const { title, description = "", priority = DEFAULT_PRIORITY, issue = null, status = "todo" } = planned;
  const outcome = createTask(board, agent, {
    uid,
    fields: { title, description, priority, issue, after: needs },
    fileName: fileNamedAfter(title),
    reason: file ? `imported from ${file}` : "imported",
  });
  const task = taskOrThrow(board, outcome);
  if (!hasStatus(task, status)) setStatus(board, agent, task, status);
}

/** The tasks of a Task Master tag that was not asked for are not missing. */
function missingTasks(board: Board, plan: Plan, stored: KnownPlan, present: ReadonlySet<string>): string[] {
  const tags = new Set(plan.tasks.map(({ tag }) => tag));
  const isOpen = (uid: string): boolean => reloadTask(board, { uid }).status !== "done";
  return [...stored.snapshots].flatMap(([uid, { tag }]) =>
    !present.has(uid) && tags.has(tag) && isOpen(uid) ? uid : [],
  );
}
