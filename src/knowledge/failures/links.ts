import * as z from "zod/mini";
import { audit } from "../audit-log.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import type { Queryable } from "../drivers/database.ts";
import { type FailureLink, linkedWith } from "../model/links.ts";
import { lockProject } from "../sql/locks.ts";

export async function linksOf(db: Queryable, projectId: string): Promise<FailureLink[]> {
  const sql = "SELECT first, second FROM links WHERE project_id = $1 ORDER BY first, second";
  return (await db.query<{ first: string; second: string }>(sql, [projectId])).map(({ first, second }) => [
    first,
    second,
  ]);
}

export async function sameFailures(db: Queryable, projectId: string, fingerprint: string): Promise<string[]> {
  return linkedWith(await linksOf(db, projectId), fingerprint);
}

/** Declares two fingerprints to be one failure, or takes that back. */
export const setLinkCall = defineCall({
  name: "setLink",
  needs: "admin",
  input: z.object({
    projectId: field.name,
    link: z.tuple([field.name, field.name]),
    linked: z.boolean(),
    actor: field.actor,
  }),
  run({ db }, { projectId, link, linked, actor }): Promise<{ changed: boolean }> {
    return db.transaction(async (transaction) => {
      const id = await lockProject(transaction, projectId);
      const rows = linked
        ? await transaction.query(
            "INSERT INTO links VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING RETURNING at",
            [id, ...link, actor.agent],
          )
        : await transaction.query(
            "DELETE FROM links WHERE project_id = $1 AND first = $2 AND second = $3 RETURNING at",
            [id, ...link],
          );
      // A board uses the change number to tell which of two lists of links is newer.
      await transaction.query("UPDATE projects SET change_number = change_number + 1 WHERE id = $1", [id]);
      if (rows.length > 0)
        await audit(transaction, id, actor, linked ? "linked" : "unlinked", link.join(" and "));
      return { changed: rows.length > 0 };
    });
  },
});
