// SQL expressions, over a row of `failures` in project $1, about the fixes that apply to it. As in `show`,
// those are its own, those of linked failures, and those that were made for one of its causes.
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import { FIX_KIND, FIX_STATE, IS_IN_USE } from "../fixes/fix-state.ts";
import { CURRENT_FIXES } from "../fixes/fixes.ts";

/** Pairs each linked fingerprint with all that it is linked to, directly or through others. */
const LINKED = `(WITH RECURSIVE pairs (one, other) AS (
    SELECT first, second FROM links WHERE project_id = $1 UNION SELECT second, first FROM links WHERE project_id = $1
  ), linked AS (
    SELECT * FROM pairs UNION SELECT linked.one, pairs.other FROM linked JOIN pairs ON pairs.one = linked.other
  ) SELECT * FROM linked) AS linked`;

const IN_SCOPE = `scope_id IN ($1, '${GLOBAL_SCOPE}')`;

const IS_OF_FAILURE = `fixes.fingerprint = ANY(
  failures.fingerprint || ARRAY(SELECT other FROM ${LINKED} WHERE one = failures.fingerprint))`;

/**
 * The failure's `FixCount`s, as JSON. The scope is tested only afterwards, and the keys are computed only
 * once. Otherwise the planner reads all of the project's fixes for each failure.
 */
export const FIX_COUNTS = `(SELECT coalesce(json_agg(counted), '[]') FROM (
  WITH fixes AS MATERIALIZED (
    SELECT * FROM fixes WHERE ${IS_OF_FAILURE} UNION
    SELECT * FROM fixes WHERE cause_keys && (SELECT exact_keys(failures.causes))
  )
  SELECT ${FIX_KIND} AS kind, ${FIX_STATE} AS state, NOT ${IS_OF_FAILURE} AS "isByCause", count(*)
  FROM ${CURRENT_FIXES} WHERE ${IN_SCOPE} GROUP BY 1, 2, 3 ORDER BY 3, 1, 2
) AS counted)`;

/**
 * A query for the ids of the project's failures that have a fix which meets the condition. It joins all
 * failures to all such fixes at once, which is much quicker than a lookup for each failure.
 */
export const failuresWithFixWhere = (condition: string): string => `WITH chosen AS MATERIALIZED (
    SELECT fingerprint, cause_keys FROM ${CURRENT_FIXES} WHERE ${IN_SCOPE} AND ${condition}
  )
  SELECT id FROM failures WHERE project_id = $1 AND fingerprint IN (
    SELECT fingerprint FROM chosen UNION SELECT one FROM ${LINKED} JOIN chosen ON fingerprint = other)
  UNION SELECT id FROM failures, jsonb_array_elements(causes) AS cause
  WHERE project_id = $1 AND cause ->> 'key' IN (SELECT unnest(cause_keys) FROM chosen)`;

export const FIXED_FAILURES = failuresWithFixWhere(IS_IN_USE);

/** A NOT IN over many rows cannot be hashed, and would take quadratic time. */
export const LACKS_FIX = `NOT EXISTS (SELECT FROM (${FIXED_FAILURES}) AS fixed WHERE fixed.id = failures.id)`;
