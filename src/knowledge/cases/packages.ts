import * as z from "zod/mini";
import { requireSeen } from "../../core/operations/seen.ts";
import { audit } from "../audit-log.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import type { Queryable } from "../drivers/database.ts";
import { PACKAGE_STATUSES, type Package, packageDigest, packageEntries } from "../model/cases.ts";
import { lockProject } from "../sql/locks.ts";
import { IS_PRIOR } from "./cases.ts";

export const packagesCall = defineCall({
  name: "packages",
  needs: "read",
  input: field.inProject,
  run: ({ db }, { projectId }) => packagesOf(db, projectId),
});

export function packagesOf(db: Queryable, projectId: string): Promise<Package[]> {
  return db.query(
    `SELECT name, status, (
       SELECT coalesce(jsonb_agg(entry || jsonb_build_object('snapshot', snapshot, 'path', reviews -> -1 -> 'path') ORDER BY id), '[]')
       FROM jsonb_array_elements(entries) AS entry JOIN cases ON id = entry ->> 'caseId'
       WHERE cases.project_id = $1 AND ${IS_PRIOR}
     ) AS cases FROM packages WHERE project_id = $1 ORDER BY name`,
    [projectId],
  );
}

/**
 * Creates or changes a package. Without `entries` it keeps those that it has, and a null `status` deletes it.
 */
export const setPackageCall = defineCall({
  name: "setPackage",
  needs: "admin",
  input: z.object({
    projectId: field.name,
    name: field.name,
    status: z.nullable(z.enum(PACKAGE_STATUSES)),
    entries: z.optional(packageEntries),
    /** The digest that the package had when a person was asked. */
    seen: z.optional(field.name),
    actor: field.actor,
  }),
  restrictRequest: (request, token) => ({ ...request, entries: token.redact(request.entries) }),
  run({ db }, request): Promise<object> {
    const { name, status, entries, seen, actor } = request;
    return db.transaction(async (transaction) => {
      const projectId = await lockProject(transaction, request.projectId);
      const known = (await packagesOf(transaction, projectId)).find((one) => one.name === name);
      requireSeen(seen, packageDigest(known), `The package ${name}`);
      if (status === null) {
        await transaction.query("DELETE FROM packages WHERE project_id = $1 AND name = $2", [
          projectId,
          name,
        ]);
      } else {
        await transaction.query(
          `INSERT INTO packages VALUES ($1, $2, $3, coalesce($4::text::jsonb, '[]'))
         ON CONFLICT (project_id, name) DO UPDATE SET status = $3, entries = coalesce($4::text::jsonb, packages.entries)`,
          [projectId, name, status, entries ? JSON.stringify(entries) : null],
        );
      }
      await audit(transaction, projectId, actor, "set_package", `${name} to ${status ?? "removed"}`);
      return {};
    });
  },
});
