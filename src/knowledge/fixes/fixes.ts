import * as z from "zod/mini";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import { type Queryable, queryRow } from "../drivers/database.ts";
import { linksOf } from "../failures/links.ts";
import { preexistingFailures } from "../intake/apply-preexisting.ts";
import { flakyFailures } from "../intake/apply-retries.ts";
import type { FailureDetail, Fix, Joined, Pulled } from "../knowledge.ts";
import { linkedWith } from "../linked.ts";
import { isoText } from "../sql/expressions.ts";
import { CURRENT_VERSION_ID, revisionIdAfter } from "./current-version.ts";

const versionJson = (version: string): string => `jsonb_build_object(
  'versionId', ${version}.id, 'version', ${version}.number, 'text', ${version}.text, 'origin', ${version}.origin,
  'approved', ${version}.verdict IS NOT DISTINCT FROM 'approved',
  'rejected', ${version}.verdict IS NOT DISTINCT FROM 'rejected', 'agent', ${version}.agent, 'branch', ${version}.branch,
  'at', ${isoText(`${version}.created_at`)},
  'successes', ${version}.successes, 'failures', ${version}.failures, 'trust', ${version}.trust
) || jsonb_strip_nulls(jsonb_build_object(
  'host', ${version}.host, 'machine', ${version}.machine, 'token', ${version}.token,
  'reports', CASE WHEN ${version}.reported_successes + ${version}.reported_failures > ${version}.successes + ${version}.failures
    THEN jsonb_build_object('successes', ${version}.reported_successes, 'failures', ${version}.reported_failures) END))`;

const REVISION_ID = revisionIdAfter("current.number");

const FIX_JSON = `${versionJson("current")} || jsonb_build_object(
  'id', fixes.id, 'global', fixes.scope_id = '${GLOBAL_SCOPE}', 'projectId', fixes.project_id,
  'sighting', fixes.sighting
) || jsonb_strip_nulls(jsonb_build_object(
  'authorId', fixes.author_id, 'change', fixes.change, 'quietUntil', ${isoText("fixes.quiet_until")})
) || coalesce(
  (SELECT jsonb_build_object('revision', ${versionJson("revision")}) FROM scored_versions AS revision
   WHERE revision.id = ${REVISION_ID}), '{}')`;

/** The limit makes the planner look each version up by its id, and not score those of all fixes. */
const CURRENT_FIXES = `fixes, LATERAL (
  SELECT * FROM scored_versions WHERE id = ${CURRENT_VERSION_ID} LIMIT 1
) AS current`;

/** An SQL expression: the fixes of one fingerprint that apply in project $1, as a JSON array. */
export const fixesJsonOf = (fingerprint: string): string =>
  `(SELECT coalesce(jsonb_agg(${FIX_JSON}), '[]') FROM ${CURRENT_FIXES}
    WHERE fixes.fingerprint = ${fingerprint} AND fixes.scope_id IN ($1, '${GLOBAL_SCOPE}'))`;

/** Gives one page of the fixes in a project, or in the global scope, that have changed since a board's cursor. It is a single statement, so that the vote counts and the board's position are from the same moment. */
export const pullCall = defineCall({
  name: "pull",
  needs: "read",
  input: z.object({ boardId: field.name, scopeId: field.name, after: field.wholeNumber, limit: field.limit }),
  // Every token may pull the global fixes.
  projects: ({ scopeId }) => (scopeId === GLOBAL_SCOPE ? [] : [scopeId]),
  run({ db }, request): Promise<Pulled> {
    return queryRow<Pulled>(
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

/** Gives the fixes that have these ids, fingerprints or cause keys. The service uses it to fill the temporary board of one request, where a lasting board would pull everything. */
export const copyCall = defineCall({
  name: "copy",
  needs: "read",
  input: z.object({ projectId: field.name, keys: field.names() }),
  async run(
    { db },
    { projectId, keys },
  ): Promise<Pick<Pulled, "changes"> & Pick<Joined, "links" | "flaky" | "preexisting">> {
    const links = await linksOf(db, projectId);
    const changes = await db.query<Pulled["changes"][number]>(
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

/** Lists the fixes that a project has made, newest first. */
export const fixesCall = defineCall({
  name: "fixes",
  needs: "read",
  input: z.extend(field.page, { offset: field.offset }),
  async run({ db }, { projectId, limit, offset = 0 }): Promise<Fix[]> {
    const rows = await db.query<{ fix: Fix }>(
      `SELECT ${FIX_JSON} AS fix FROM ${CURRENT_FIXES} WHERE project_id = $1
     ORDER BY current.created_at DESC, fixes.id LIMIT $2 OFFSET $3`,
      [projectId, limit, offset],
    );
    return rows.map(({ fix }) => fix);
  },
});

const HAS_WORKED = `current.verdict IS DISTINCT FROM 'rejected' AND fixes.change ->> 'doubt' IS NULL
  AND current.successes + (fixes.change IS NOT NULL)::integer > current.failures`;

/** Lists the fixes that wait for a person's review. First come those proposed as global, because fixes for their failure have worked in several projects, and then the most used. `workedIn` counts those projects, and nothing else about them is revealed. `spread` is MATERIALIZED because PostgreSQL might otherwise compute it again for every fix. */
export const awaitingReviewCall = defineCall({
  name: "awaitingReview",
  needs: "read",
  input: field.page,
  run({ db }, { projectId, limit }): Promise<{ fix: Fix; workedIn: number | null }[]> {
    return db.query(
      `WITH worked AS (
       SELECT fixes.id, fingerprint, project_id, scope_id FROM ${CURRENT_FIXES}
       WHERE fingerprint IN (SELECT fingerprint FROM fixes WHERE project_id = $1) AND ${HAS_WORKED}
     ), spread AS MATERIALIZED (
       SELECT array_agg(id) AS fix_ids, count(DISTINCT project_id) AS projects FROM worked GROUP BY fingerprint
       HAVING count(DISTINCT project_id) > 1 AND NOT bool_or(scope_id = '${GLOBAL_SCOPE}')
     )
     SELECT ${FIX_JSON} AS fix, spread.projects AS "workedIn"
     FROM ${CURRENT_FIXES} CROSS JOIN LATERAL (SELECT max(projects) AS projects FROM spread WHERE current.fix_id = ANY(fix_ids)) AS spread
     WHERE project_id = $1
       AND (spread.projects IS NOT NULL OR (current.verdict IS NULL AND quiet_until IS NULL) OR ${REVISION_ID} IS NOT NULL)
     ORDER BY spread.projects DESC NULLS LAST, current.successes + current.failures DESC, current.created_at DESC LIMIT $2`,
      [projectId, limit],
    );
  },
});

/** Those that were made for these failures, and for any other with one of the same causes. */
export function fixesWithHistory(
  db: Queryable,
  projectId: string,
  fingerprints: readonly string[],
  causeKeys: readonly string[] = [],
): Promise<FailureDetail["fixes"]> {
  return db.query(
    `SELECT ${FIX_JSON} AS fix,
       (SELECT coalesce(jsonb_agg(${versionJson("earlier")} ORDER BY earlier.number DESC), '[]')
        FROM scored_versions AS earlier WHERE earlier.fix_id = fixes.id
          AND earlier.id != current.id AND earlier.id IS DISTINCT FROM ${REVISION_ID}) AS earlier
     FROM ${CURRENT_FIXES} WHERE (fingerprint = ANY($1) OR cause_keys && $4) AND scope_id IN ($2, $3)`,
    [fingerprints, projectId, GLOBAL_SCOPE, causeKeys],
  );
}
