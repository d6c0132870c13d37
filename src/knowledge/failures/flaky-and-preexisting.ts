import type { Queryable } from "../drivers/database.ts";
import { FLAKY_FAILURES_PULLED_MAX, PREEXISTING } from "../limits.ts";
import type { PreexistingFailure } from "../model/failures.ts";
import type { JoinResponse } from "../model/sync.ts";
import { isoText } from "../sql/expressions.ts";

const SEEN_PREEXISTING_LATELY = `preexisting_at > now() - interval '${PREEXISTING.keptMs} milliseconds'`;

export const IS_PREEXISTING = `(preexisting_keys != '[]' AND ${SEEN_PREEXISTING_LATELY})`;

/**
 * Lists the failures most recently found to be pre-existing. Those that have passed since are included, with
 * no keys, so that other boards learn of that too.
 */
export function preexistingFailures(db: Queryable, projectId: string): Promise<PreexistingFailure[]> {
  return db.query(
    `SELECT fingerprint, preexisting_keys AS keys, preexisting_commit AS commit, ${isoText("preexisting_at")} AS at FROM failures
    WHERE project_id = $1 AND ${SEEN_PREEXISTING_LATELY} ORDER BY preexisting_at DESC LIMIT $2`,
    [projectId, PREEXISTING.pulled],
  );
}

/** Lists the most recently seen failures that have passed on a plain retry. */
export function flakyFailures(db: Queryable, projectId: string): Promise<JoinResponse["flaky"]> {
  return db.query(
    `SELECT fingerprint, retries AS tried, retries_passed AS passed FROM failures
     WHERE project_id = $1 AND retries_passed > 0 ORDER BY last_seen DESC LIMIT $2`,
    [projectId, FLAKY_FAILURES_PULLED_MAX],
  );
}
