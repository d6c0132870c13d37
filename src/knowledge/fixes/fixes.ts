// Reads fixes from the knowledge base. The SQL builds each `Fix` as JSON. Fixes are written in
// `intake/apply-fixes.ts`.
import * as z from "zod/mini";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import type { Queryable } from "../drivers/database.ts";
import type { FailureDetail } from "../model/failures.ts";
import type { Fix } from "../model/fixes.ts";
import { isoText } from "../sql/expressions.ts";
import { CURRENT_VERSION_ID, revisionIdAfter } from "./current-version.ts";

/**
 * A `FixVersion` as JSON. `successes` and `failures` count one vote for each token, and the `reported_`
 * columns one for each agent, so `reports` is given only where they differ.
 */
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

/**
 * A `Fix` as JSON, without its `revision`. `sighting` is the occurrence that it was made for. `quiet_until` is set
 * while an observed fix waits for a second agent to need it.
 */
const UNREVISED_FIX_JSON = `${versionJson("current")} || jsonb_build_object(
  'id', fixes.id, 'global', fixes.scope_id = '${GLOBAL_SCOPE}', 'projectId', fixes.project_id,
  'sighting', fixes.sighting
) || jsonb_strip_nulls(jsonb_build_object(
  'authorId', fixes.author_id, 'change', fixes.change, 'quietUntil', ${isoText("fixes.quiet_until")})
)`;

/** A `Fix` as JSON. `revision` is a newer version that waits for approval. */
export const FIX_JSON = `${UNREVISED_FIX_JSON} || coalesce(
  (SELECT jsonb_build_object('revision', ${versionJson("revision")}) FROM scored_versions AS revision
   WHERE revision.id = ${REVISION_ID}), '{}')`;

/**
 * Joins each fix to its current version. `LIMIT 1` makes the planner look that version up by its id, instead
 * of scoring the versions of all fixes.
 */
export const CURRENT_FIXES = `fixes, LATERAL (
  SELECT * FROM scored_versions WHERE id = ${CURRENT_VERSION_ID} LIMIT 1
) AS current`;

const appliesTo = (fingerprint: string): string =>
  `fixes.fingerprint = ${fingerprint} AND fixes.scope_id IN ($1, '${GLOBAL_SCOPE}')`;

/** An SQL expression: the fixes of one fingerprint that apply in project $1, as a JSON array. */
export const fixesJsonOf = (fingerprint: string): string =>
  `(SELECT coalesce(jsonb_agg(${FIX_JSON}), '[]') FROM ${CURRENT_FIXES} WHERE ${appliesTo(fingerprint)})`;

/**
 * The same, but null if one of them has been revised. Most fixes have only one version, and choosing among several
 * doubles the time that a statement takes to plan.
 */
export const unrevisedFixesJsonOf = (fingerprint: string): string =>
  `(SELECT CASE WHEN bool_or(current.number > 1) THEN NULL ELSE coalesce(jsonb_agg(${UNREVISED_FIX_JSON}), '[]') END
    FROM fixes, LATERAL (SELECT * FROM scored_versions WHERE fix_id = fixes.id LIMIT 2) AS current
    WHERE ${appliesTo(fingerprint)})`;

/** The fix of that id, if it is the project's own or a global one. */
export async function storedFix(db: Queryable, projectId: string, id: string): Promise<Fix | undefined> {
  const sql = `SELECT ${FIX_JSON} AS fix FROM ${CURRENT_FIXES} WHERE fixes.id = $1 AND scope_id IN ($2, $3)`;
  return (await db.query<{ fix: Fix }>(sql, [id, projectId, GLOBAL_SCOPE]))[0]?.fix;
}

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

/**
 * A fix has worked if it is not rejected, nothing casts doubt on it (such as weakened tests), and it has more
 * successes than failures. An observed fix, which has a `change`, starts with one success: its author's.
 */
const HAS_WORKED = `current.verdict IS DISTINCT FROM 'rejected' AND fixes.change ->> 'doubt' IS NULL
  AND current.successes + (fixes.change IS NOT NULL)::integer > current.failures`;

const FIXED_HERE_AND_ELSEWHERE = `SELECT fingerprint FROM fixes WHERE project_id = $1
  INTERSECT SELECT fingerprint FROM fixes WHERE project_id != $1`;

/**
 * Lists the fixes that wait for a person's review. First come those proposed as global, because fixes for
 * their failure have worked in several projects, and then the most used. `workedIn` counts those projects,
 * and nothing else about them is revealed. `spread` is MATERIALIZED because PostgreSQL might otherwise
 * compute it again for every fix.
 */
export const awaitingReviewCall = defineCall({
  name: "awaitingReview",
  needs: "read",
  input: field.page,
  run({ db }, { projectId, limit }): Promise<{ fix: Fix; workedIn: number | null }[]> {
    return db.query(
      `WITH worked AS (
       SELECT fixes.id, fingerprint, project_id, scope_id FROM ${CURRENT_FIXES}
       WHERE fingerprint IN (${FIXED_HERE_AND_ELSEWHERE}) AND ${HAS_WORKED}
     ), spread AS MATERIALIZED (
       SELECT unnest(array_agg(id)) AS fix_id, count(DISTINCT project_id) AS projects FROM worked GROUP BY fingerprint
       HAVING count(DISTINCT project_id) > 1 AND NOT bool_or(scope_id = '${GLOBAL_SCOPE}')
     )
     SELECT ${FIX_JSON} AS fix, spread.projects AS "workedIn"
     FROM ${CURRENT_FIXES} LEFT JOIN spread USING (fix_id)
     WHERE project_id = $1
       AND (spread.projects IS NOT NULL OR (current.verdict IS NULL AND quiet_until IS NULL) OR ${REVISION_ID} IS NOT NULL)
     ORDER BY spread.projects DESC NULLS LAST, current.successes + current.failures DESC, current.created_at DESC LIMIT $2`,
      [projectId, limit],
    );
  },
});

/**
 * Gives the fixes for these fingerprints, and for any other failure with one of these causes, each with its
 * earlier versions.
 */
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
