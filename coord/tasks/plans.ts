// What the board remembers of the plans that were imported, so that the next import of one can tell which
// tasks are its own, and what has changed in it.
import type { Board } from "../board.ts";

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

/** Returns the plans of one format, newest first. */
export function storedPlans<Snapshot>(board: Board, format: string): StoredPlan<Snapshot>[] {
  const sql = "SELECT id, format, file, title FROM plans WHERE format = ? ORDER BY id DESC";
  return board.all<PlanName & { id: number }>(sql, format).map((plan) => {
    const rows = board.all<{ uid: string; snapshot: string }>(
      "SELECT task_uid AS uid, snapshot FROM plan_tasks WHERE plan_id = ? ORDER BY position",
      plan.id,
    );
    return { ...plan, snapshots: new Map(rows.map(({ uid, snapshot }) => [uid, JSON.parse(snapshot)])) };
  });
}

export function savePlan<Snapshot>(board: Board, { snapshots, ...plan }: StoredPlan<Snapshot>): void {
  board.write(() => {
    const id = plan.id ?? board.number("SELECT max(id) FROM plans") + 1;
    board.run(
      `INSERT INTO plans (id, format, file, title) VALUES (:id, :format, :file, :title)
       ON CONFLICT DO UPDATE SET file = :file, title = :title`,
      { ...plan, id },
    );
    board.run("DELETE FROM plan_tasks WHERE plan_id = ?", id);
    for (const [position, [uid, snapshot]] of [...snapshots].entries()) {
      const sql = "INSERT INTO plan_tasks (plan_id, task_uid, position, snapshot) VALUES (?, ?, ?, ?)";
      board.run(sql, id, uid, position, JSON.stringify(snapshot));
    }
  });
}

/** The uids of the tasks that belong to any plan. */
export function plannedUids(board: Board): Set<string> {
  return new Set(board.all<{ uid: string }>("SELECT task_uid AS uid FROM plan_tasks").map(({ uid }) => uid));
}
