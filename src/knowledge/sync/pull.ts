import * as z from "zod/mini";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import { queryRow } from "../drivers/database.ts";
import { flakyFailures, preexistingFailures } from "../failures/flaky-and-preexisting.ts";
import { linksOf } from "../failures/links.ts";
import { CURRENT_FIXES, FIX_JSON } from "../fixes/fixes.ts";
import { linkedWith } from "../model/links.ts";
import type { JoinResponse, PullResponse } from "../model/sync.ts";

/**
 * Gives one page of the fixes in a project, or in the global scope, that have changed since a board's cursor.
 * It is a single statement, so that the vote counts and the board's position are from the same moment.
 */
export const pullCall = defineCall({
  name: "pull",
  needs: "read",
  input: z.object({ boardId: field.name, scopeId: field.name, after: field.wholeNumber, limit: field.limit }),
  // Every token may pull the global fixes.
  projects: ({ scopeId }) => (scopeId === GLOBAL_SCOPE ? [] : [scopeId]),
  run({ db }, request): Promise<PullResponse> {
    return queryRow<PullResponse>(
      db,
      `SELECT coalesce((SELECT position FROM boards WHERE id = $1), 0) AS "seenPosition",
       coalesce(json_agg(page ORDER BY "changeNumber"), '[]') AS changes
     FROM (
       SELECT ${FIX_JSON} AS fix, change_number AS "changeNumber" FROM ${CURRENT_FIXES}
       WHERE scope_id = $2 AND change_number > $3 ORDER BY change_number LIMIT $4
     ) AS page`,
      [request.boardId, request.scopeId, request.after, request.limit],
    );
  },
});

/**
 * Gives the fixes that have these ids, fingerprints or cause keys. The service uses it to fill the temporary
 * board of one request, where a lasting board would pull everything.
 */
export const copyCall = defineCall({
  name: "copy",
  needs: "read",
  input: z.object({ projectId: field.name, keys: field.names() }),
  async run(
    { db },
    { projectId, keys },
  ): Promise<Pick<PullResponse, "changes"> & Pick<JoinResponse, "links" | "flaky" | "preexisting">> {
    const links = await linksOf(db, projectId);
    const changes = await db.query<PullResponse["changes"][number]>(
      `SELECT ${FIX_JSON} AS fix, change_number AS "changeNumber" FROM ${CURRENT_FIXES}
     WHERE scope_id IN ($1, $2) AND (fixes.id = ANY($3) OR fingerprint = ANY($3) OR cause_keys && $3)`,
      [projectId, GLOBAL_SCOPE, keys.flatMap((key) => linkedWith(links, key))],
    );
    const flaky = await flakyFailures(db, projectId);
    const preexisting = await preexistingFailures(db, projectId);
    return {
      changes,
      links,
      flaky: flaky.filter(({ fingerprint }) => keys.includes(fingerprint)),
      preexisting: preexisting.filter((one) => one.keys.some((key) => keys.includes(key))),
    };
  },
});
