// What the board remembers of the plans that were imported, so that the next import of one can tell which
// tasks are its own, and what has changed in it.

import type { Board } from "../board.ts";
import { randomId } from "../ids.ts";
import { erasedPlan } from "./erasure.ts";
import { forgottenOn } from "./forgotten.ts";

export interface PlanName {
  format: string;
  file: string | null;
  title: string | null;
}

/** `Snapshot` is whatever the importer needs to remember of a task. */
export interface StoredPlan<Snapshot> extends PlanName {
  /** Undefined until it is saved. */
  id?: number;
  /** By the uids of its tasks, in the plan's order. */
  snapshots: Map<string, Snapshot>;
}

/** A plan as the team's list has it. */
export interface SharedPlan extends PlanName {
  uid: string;
  /** In the plan's order. */
  tasks: { uid: string; snapshot: unknown }[];
}

/** Returns the plans of one format, newest first. */
export function storedPlans<Snapshot>(board: Board, format: string): StoredPlan<Snapshot>[] {
  const sql = "SELECT id, format, file, title FROM plans WHERE format = ? ORDER BY id DESC";
  return board.all<PlanName & { id: number }>(sql, format).map((plan) => ({
    ...plan,
    snapshots: new Map(tasksOfPlan<Snapshot>(board, plan.id).map(({ uid, snapshot }) => [uid, snapshot])),
  }));
}

function tasksOfPlan<Snapshot>(board: Board, id: number): { uid: string; snapshot: Snapshot }[] {
  const sql = "SELECT task_uid AS uid, snapshot FROM plan_tasks WHERE plan_id = ? ORDER BY position";
  return board
    .all<{ uid: string; snapshot: string }>(sql, id)
    .map(({ uid, snapshot }) => ({ uid, snapshot: JSON.parse(snapshot) }));
}

export function savePlan<Snapshot>(board: Board, { id, snapshots, ...name }: StoredPlan<Snapshot>): void {
  board.write(() => {
    const uid =
      board.get<{ uid: string }>("SELECT uid FROM plans WHERE id = ?", id ?? null)?.uid ?? randomId();
    const tasks = [...snapshots].map(([taskUid, snapshot]) => ({ uid: taskUid, snapshot }));
    writePlan(board, { ...name, uid, tasks }, { isShared: false });
  });
}

export const storeSharedPlan = (board: Board, plan: SharedPlan): void =>
  writePlan(board, plan, { isShared: true });

function writePlan(board: Board, given: SharedPlan, { isShared }: { isShared: boolean }): void {
  const forgotten = forgottenOn(board);
  if (forgotten.has(given.uid)) return;
  const { tasks, ...plan } = erasedPlan(given, forgotten.touches);
  board.run(
    `INSERT INTO plans (uid, format, file, title, is_shared) VALUES (:uid, :format, :file, :title, :isShared)
     ON CONFLICT DO UPDATE SET file = :file, title = :title, is_shared = :isShared`,
    { ...plan, isShared: Number(isShared) },
  );
  const id = board.number("SELECT id FROM plans WHERE uid = ?", plan.uid);
  board.run("DELETE FROM plan_tasks WHERE plan_id = ?", id);
  for (const [position, { uid, snapshot }] of tasks.entries()) {
    const sql = `INSERT OR IGNORE INTO plan_tasks (plan_id, task_uid, position, snapshot)
      SELECT ?, uid, ?, ? FROM tasks WHERE uid = ?`;
    board.run(sql, id, position, JSON.stringify(snapshot), uid);
  }
}

/** The plans that the team's list does not have as they are here. */
export const unsharedPlans = (board: Board): SharedPlan[] => selectPlans(board, "NOT is_shared");

/** Deletes the plans that are forgotten, and erases the other plans' entries of forgotten tasks. */
export function eraseForgottenOfPlans(board: Board): void {
  const isForgotten = "uid IN (SELECT id FROM forgotten)";
  board.run(`DELETE FROM plan_tasks WHERE plan_id IN (SELECT id FROM plans WHERE ${isForgotten})`);
  board.run(`DELETE FROM plans WHERE ${isForgotten}`);
  for (const plan of selectPlans(board, "is_shared")) writePlan(board, plan, { isShared: true });
  for (const plan of unsharedPlans(board)) writePlan(board, plan, { isShared: false });
}

function selectPlans(board: Board, condition: string): SharedPlan[] {
  const sql = `SELECT id, uid, format, file, title FROM plans WHERE ${condition} ORDER BY id`;
  return board
    .all<PlanName & { id: number; uid: string }>(sql)
    .map(({ id, ...plan }) => ({ ...plan, tasks: tasksOfPlan(board, id) }));
}

/** The uids of the tasks that belong to any plan. */
export function plannedUids(board: Board): Set<string> {
  return new Set(board.all<{ uid: string }>("SELECT task_uid AS uid FROM plan_tasks").map(({ uid }) => uid));
}
