import { type Queryable, queryRow } from "../drivers/database.ts";
import type { JoinResponse } from "../model/sync.ts";
import type { Tombstone } from "../model/tombstones.ts";
import { ageMs, isoText } from "../sql/expressions.ts";

export const TOMBSTONE_COLUMNS = `id, ${isoText("at")} AS at, selection, fix_ids AS "fixIds"`;

/**
 * Returns false if the tombstone exists already. The caller must hold the lock of the project or global
 * scope.
 */
export async function addTombstone(
  db: Queryable,
  scopeId: string,
  { id, at, selection, fixIds }: Tombstone,
): Promise<boolean> {
  const added = await db.query(
    `INSERT INTO tombstones VALUES ($1, $2, $3::text::timestamptz, $4::text::jsonb, $5::text[])
     ON CONFLICT DO NOTHING RETURNING id`,
    [scopeId, id, at, selection && JSON.stringify(selection), fixIds],
  );
  return added.length > 0;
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
