import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import type { Queryable } from "../drivers/database.ts";
import type { RequestOf } from "../knowledge.ts";
import type { Actor, AuditAction, AuditEntry } from "../upkeep.ts";
import { isoText } from "./sql.ts";

/** `subject` names things by id only. With an `id`, an act of several transactions is entered once. */
export async function audit(
  db: Queryable,
  projectId: string,
  { agent, machine, token }: Actor,
  action: AuditAction,
  subject: string,
  id?: string,
): Promise<void> {
  await db.query(
    `INSERT INTO audit VALUES (coalesce($1, gen_random_uuid()::text), $2, clock_timestamp(), $3, $4, $5, $6, $7)
     ON CONFLICT DO NOTHING`,
    [id ?? null, projectId, agent, machine ?? null, token ?? null, action, subject],
  );
}

export function auditLog(
  db: Queryable,
  { scopeIds, limit, offset = 0 }: RequestOf<"audit">,
): Promise<AuditEntry[]> {
  return db.query(
    `SELECT ${isoText("at")} AS at, agent, machine, token, action, subject,
       CASE WHEN project_id != '${GLOBAL_SCOPE}' THEN name END AS project
     FROM audit JOIN projects ON projects.id = project_id
     WHERE $1::text[] IS NULL OR project_id = ANY($1) ORDER BY audit.at DESC, audit.id LIMIT $2 OFFSET $3`,
    [scopeIds, limit, offset],
  );
}
