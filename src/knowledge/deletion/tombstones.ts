import { type Queryable, queryRow } from "../drivers/database.ts";
import type { JoinResponse } from "../model/sync.ts";
import type { Tombstone } from "../model/tombstones.ts";
import { ageMs, isoText } from "../sql/expressions.ts";

export const TOMBSTONE_COLUMNS = `id, ${isoText("at")} AS at, selection, fix_ids AS "fixIds", tasks`;

/**
 * Returns false if the tombstone exists already. The caller must hold the lock of the project or global
 * scope.
 */
export async function addTombstone(
  db: Queryable,
  scopeId: string,
  { id, at, selection, fixIds, tasks }: Tombstone,
): Promise<boolean> {
  const added = await db.query(
    `INSERT INTO tombstones VALUES ($1, $2, $3::text::timestamptz, $4::text::jsonb, $5::text[], $6::text::jsonb)
     ON CONFLICT DO NOTHING RETURNING id`,
    [scopeId, id, at, selection && JSON.stringify(selection), fixIds, tasks ? JSON.stringify(tasks) : null],
  );
  return added.length > 0;
}

export async function hasTombstone(db: Queryable, scopeId: string, id: string): Promise<boolean> {
  return (await db.query("SELECT FROM tombstones WHERE scope_id = $1 AND id = $2", [scopeId, id])).length > 0;
}

/** Makes a tombstone's erasure of tasks the next change of the project's list, whose lock the caller holds. */
export async function announceErasure(db: Queryable, projectId: string, id: string): Promise<void> {
  await db.query(
    `WITH list AS (
       UPDATE task_lists SET change_number = change_number + 1, announced_number = change_number + 1,
         erased_number = change_number + 1
       WHERE project_id = $1 RETURNING change_number
     )
     UPDATE tombstones SET list_number = change_number FROM list WHERE scope_id = $1 AND id = $2`,
    [projectId, id],
  );
}

export function tombstonesOf(
  db: Queryable,
  scopeIds: readonly string[],
  except: readonly string[] = [],
): Promise<JoinResponse["tombstones"]> {
  return db.query(
    `SELECT ${TOMBSTONE_COLUMNS}, ${ageMs("at")} AS "ageMs" FROM tombstones
     WHERE scope_id = ANY($1) AND id != ALL($2::text[]) ORDER BY tombstones.at`,
    [scopeIds, except],
  );
}

export async function countTombstones(db: Queryable, projectId: string): Promise<number> {
  const sql = "SELECT count(*) FROM tombstones WHERE scope_id = $1";
  return (await queryRow<{ count: number }>(db, sql, [projectId])).count;
}
