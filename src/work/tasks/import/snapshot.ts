// What a plan said of a task at its last import. Only what differs from that is applied, so a plan that has
// not changed undoes nothing that was done on the board.
import { digestOf, isDigest } from "../../../../coord/tasks/erasure.ts";
import type { StoredPlan } from "../../../../coord/tasks/plans.ts";
import { derivedId } from "../../../core/hash.ts";
import { FORMATS, isOutdated, type Plan, type PlanTask } from "./plan.ts";

const HASH_DIGITS = 16;

export interface Snapshot
  extends Pick<
    PlanTask,
    "id" | "tag" | "title" | "status" | "priority" | "issue" | "after" | "parentId" | "updatedAtMs"
  > {
  descriptionHash?: string;
  /** The uids of the prerequisites that the import gave it. */
  needs: string[];
  /** The last version of the plan did not have it. */
  hasLeft?: boolean;
}

export type KnownPlan = StoredPlan<Snapshot>;

export const hashOf = (description: string): string => derivedId(HASH_DIGITS, description);

export function snapshotOf(task: PlanTask, needs: string[], last: Snapshot | undefined): Snapshot {
  const { id, tag, title, status, priority, issue, after, parentId, updatedAtMs, description } = task;
  const descriptionHash = description === undefined ? last?.descriptionHash : hashOf(description);
  return { id, tag, title, status, priority, issue, after, parentId, updatedAtMs, descriptionHash, needs };
}

/**
 * Completes a tracker's export with the fields and the tasks that only earlier exports had. So an export of
 * the open issues, or a single task file, can name the others as prerequisites, and drops no link to them.
 */
export function withEarlierExports(
  plan: Plan,
  known: KnownPlan,
): { tasks: PlanTask[]; absent: Set<PlanTask> } {
  if (!FORMATS[plan.format].isTracker) return { tasks: plan.tasks, absent: new Set() };
  const earlier = new Map([...known.snapshots.values()].map((snapshot) => [snapshot.id, snapshot]));
  // Checkpoints have no id, and are made anew by each import.
  earlier.delete(undefined);
  const exported = plan.tasks.map((task): PlanTask => {
    const last = earlier.get(task.id);
    earlier.delete(task.id);
    if (last && isOutdated(task, last)) return { ...last, updatedAtMs: task.updatedAtMs };
    const stated = Object.entries(task).filter(([, value]) => value !== undefined);
    return { ...last, ...Object.fromEntries(stated), title: task.title };
  });
  return { tasks: [...exported, ...earlier.values()], absent: new Set(earlier.values()) };
}

/**
 * Of an erased title a snapshot keeps only a digest. This puts back, in memory, the titles that the plan still
 * has, so that their tasks are recognised and count as unchanged.
 */
export function withRecognisedTitles(known: KnownPlan, { tasks }: Plan): KnownPlan {
  if (![...known.snapshots.values()].some(({ title }) => isDigest(title))) return known;
  const titles = new Map(tasks.map(({ title }) => [digestOf(title), title]));
  const snapshots = new Map(known.snapshots);
  for (const [uid, last] of snapshots)
    snapshots.set(uid, { ...last, title: titles.get(last.title) ?? last.title });
  return { ...known, snapshots };
}

/** Adds the tasks that have left the plan, since they may come back. Their ids may have passed to others. */
export function withFormerTasks(
  snapshots: ReadonlyMap<string, Snapshot>,
  known: KnownPlan,
): Map<string, Snapshot> {
  const ids = new Set([...snapshots.values()].map(({ id }) => id));
  const all = new Map(snapshots);
  for (const [uid, last] of known.snapshots)
    if (!all.has(uid)) all.set(uid, { ...last, id: ids.has(last.id) ? undefined : last.id, hasLeft: true });
  return all;
}
