// The audit log, which records who approved, revised, merged or deleted what.
import * as z from "zod/mini";
import { GLOBAL_SCOPE } from "../core/workspace/project-names.ts";
import { defineCall } from "./calls/define-call.ts";
import * as field from "./calls/fields.ts";
import type { Queryable } from "./drivers/database.ts";
import { TOKEN_LIMITS_MAX } from "./limits.ts";
import type { Actor } from "./model/access.ts";
import type { AuditAction, AuditEntry } from "./model/audit.ts";
import { isoText } from "./sql/expressions.ts";
import { PROJECT_TITLE } from "./sql/project-title.ts";

/**
 * Adds an entry to the audit log. `subject` must name failures and fixes only by id, so that no forgotten
 * text survives in the log. An action that spans several transactions passes the same `id` each time, and so
 * gets one entry.
 */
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

/**
 * The `AuditLink`s of the row `entry`. They are sought only in the entry's own project, which its reader may
 * see. What "forgot" names is never sought: if that failure has happened again, its new record is not what
 * was forgotten.
 */
const LINKS = `(SELECT coalesce(jsonb_agg(link), '[]') FROM (
  SELECT 'failure' AS kind, fingerprint AS id, headline AS title FROM (
    SELECT fingerprint FROM fixes WHERE id = substring(subject FROM '^fix ([^ ,]+)')
    UNION ALL
    SELECT coalesce((
      SELECT fingerprint FROM former_fingerprints WHERE (project_id, former) = (entry.project_id, linked) AND is_heir LIMIT 1
    ), linked) FROM string_to_table(subject, ' and ') AS linked WHERE action IN ('linked', 'unlinked')
  ) AS named JOIN failures USING (fingerprint) WHERE project_id = entry.project_id
  UNION ALL
  SELECT 'case', id, snapshot ->> 'title' FROM cases
  WHERE (project_id, id) = (entry.project_id, substring(subject FROM '^case (.+)'))
) AS link)`;

/**
 * Lists the audit log, newest first. Null for `scopeIds` means all projects and the knowledge base itself.
 */
export const auditCall = defineCall({
  name: "audit",
  needs: "read",
  input: z.object({
    scopeIds: z.nullable(field.names(TOKEN_LIMITS_MAX)),
    limit: field.limit,
    offset: field.offset,
  }),
  projects: ({ scopeIds }) => scopeIds?.filter((id) => id !== GLOBAL_SCOPE) ?? "all",
  // The entries of the global scope name the service's tokens, so only an admin of all projects sees them.
  restrictRequest({ scopeIds, ...page }, token) {
    if (!scopeIds) token.requireAdminOfAll();
    return { scopeIds: scopeIds?.filter((id) => id !== GLOBAL_SCOPE || token.isAdminOfAll) ?? null, ...page };
  },
  run({ db }, { scopeIds, limit, offset = 0 }): Promise<AuditEntry[]> {
    return db.query(
      `SELECT ${isoText("at")} AS at, agent, machine, token, action, subject, ${LINKS} AS links,
         CASE WHEN project_id != '${GLOBAL_SCOPE}' THEN name END AS project,
         CASE WHEN project_id != '${GLOBAL_SCOPE}' THEN ${PROJECT_TITLE} END AS project_title
       FROM (
         SELECT * FROM audit WHERE $1::text[] IS NULL OR project_id = ANY($1) ORDER BY at DESC, id LIMIT $2 OFFSET $3
       ) AS entry JOIN projects ON projects.id = project_id ORDER BY entry.at DESC, entry.id`,
      [scopeIds, limit, offset],
    );
  },
});
