import * as z from "zod/mini";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import { queryRow } from "../drivers/database.ts";
import { readFailures } from "../failures/failures.ts";
import { MOST_REPEATED_FIRST } from "../failures/find.ts";
import { IS_PREEXISTING } from "../failures/flaky-and-preexisting.ts";
import { FIXED_FAILURES } from "../failures/its-fixes.ts";
import { sameFailures } from "../failures/links.ts";
import { FIX_KIND, IS_IN_USE } from "../fixes/fix-state.ts";
import { CURRENT_FIXES } from "../fixes/fixes.ts";
import { REQUEST_LIMITS, SAVED_MS, STATS } from "../limits.ts";
import { FIX_KINDS, type FixKind } from "../model/change.ts";
import type { FixOrigin } from "../model/events.ts";

export interface ProjectStats {
  failures: number;
  occurrences: number;
  repeats: number;
  flaky: number;
  preexisting: number;
  fixes: Record<FixOrigin, number>;
  kinds: Record<FixKind, number>;
  /** How many of `fixes` are not offered, such as rejected ones. */
  fixesWithheld: number;
  failuresWithFix: number;
  /** The most recent lookups of a fix, with percentiles of their duration in milliseconds. */
  lookups: { count: number; hits: number } & Record<"p50" | "p95" | "p99", number | null>;
  savedMs: number;
  offenders: {
    fingerprint: string;
    headline: string;
    occurrences: number;
    fixes: number;
    preexisting: boolean;
  }[];
  outcomes: { success: number; failure: number; unknown: number };
}

export interface DayCounts {
  /** The day's index in the request's `dayStarts`. */
  index: number;
  occurrences: number;
  lookups: number;
  hits: number;
  p50: number | null;
  p95: number | null;
}

const VOTES = `outcomes JOIN fix_versions ON fix_versions.id = version_id JOIN fixes ON fixes.id = fix_id
  WHERE fixes.project_id = $1`;

const LOOKUPS = `SELECT was_hit, recall_ms FROM occurrences JOIN failures ON failures.id = failure_id
  WHERE project_id = $1 AND was_hit IS NOT NULL ORDER BY at DESC LIMIT ${STATS.lookups}`;

const MOST_REPEATED = `SELECT * FROM failures WHERE project_id = $1 AND occurrences > 1
  ORDER BY ${MOST_REPEATED_FIRST} LIMIT ${STATS.offenders}`;

const percentile = (share: number): string => `percentile_disc(${share}) WITHIN GROUP (ORDER BY recall_ms)`;

export const statsCall = defineCall({
  name: "stats",
  needs: "read",
  input: field.inProject,
  async run({ db }, { projectId }): Promise<ProjectStats> {
    const totals = await queryRow<Omit<ProjectStats, "offenders">>(
      db,
      `SELECT count(*) AS failures, coalesce(sum(occurrences), 0)::bigint AS occurrences,
       coalesce(sum(greatest(occurrences - 1, 0)), 0)::bigint AS repeats,
       count(*) FILTER (WHERE retries_passed > 0) AS flaky,
       (SELECT count(*) FROM (${FIXED_FAILURES}) AS fixed) AS "failuresWithFix",
       (SELECT count(*) FROM ${CURRENT_FIXES} WHERE project_id = $1 AND NOT ${IS_IN_USE}) AS "fixesWithheld",
       count(*) FILTER (WHERE ${IS_PREEXISTING}) AS preexisting,
      (SELECT json_build_object(${FIX_KINDS.map((kind) => `'${kind}', count(*) FILTER (WHERE kind = '${kind}')`)})
        FROM (SELECT ${FIX_KIND} AS kind FROM fixes WHERE project_id = $1) AS kinds) AS kinds,
       (SELECT json_build_object(
           'observed', count(*) FILTER (WHERE change IS NOT NULL), 'recorded', count(*) FILTER (WHERE change IS NULL))
         FROM fixes WHERE project_id = $1) AS fixes,
      (SELECT json_build_object(
          'success', count(*) FILTER (WHERE outcome = 'success'),
          'failure', count(*) FILTER (WHERE outcome = 'failure'),
          'unknown', count(*) FILTER (WHERE outcome = 'unknown'))
        FROM ${VOTES}) AS outcomes,
       (SELECT coalesce(sum(least(coalesce((change ->> 'tookMs')::bigint, ${SAVED_MS.recorded}), ${SAVED_MS.max})), 0)::bigint
        FROM ${VOTES} AND outcome = 'success') AS "savedMs",
       (SELECT json_build_object('count', count(*), 'hits', count(*) FILTER (WHERE was_hit),
          'p50', ${percentile(0.5)}, 'p95', ${percentile(0.95)}, 'p99', ${percentile(0.99)})
        FROM (${LOOKUPS}) AS lookups) AS lookups
     FROM failures WHERE project_id = $1`,
      [projectId],
    );
    const worst = await readFailures(db, { page: MOST_REPEATED, order: MOST_REPEATED_FIRST }, [projectId]);
    const offenders = worst.map(({ fingerprint, headline, occurrences, fixCount, preexisting }) => ({
      fingerprint,
      headline,
      occurrences,
      fixes: fixCount,
      preexisting,
    }));
    return { ...totals, offenders };
  },
});

/**
 * Counts occurrences per day, for the project or for one failure and those linked to it. Days without an
 * occurrence are left out. The caller says when each day starts, since only it knows its time zone.
 */
export const trendCall = defineCall({
  name: "trend",
  needs: "read",
  input: z.object({
    projectId: field.name,
    dayStarts: z.array(z.iso.datetime()).check(z.minLength(1), z.maxLength(REQUEST_LIMITS.trendDays)),
    fingerprint: z.optional(field.name),
  }),
  async run({ db }, { projectId, dayStarts, fingerprint }): Promise<DayCounts[]> {
    const only = fingerprint === undefined ? null : await sameFailures(db, projectId, fingerprint);
    return db.query(
      `SELECT width_bucket(at, $2::timestamptz[]) - 1 AS index, count(*) AS occurrences,
       count(was_hit) AS lookups, count(*) FILTER (WHERE was_hit) AS hits,
       ${percentile(0.5)} AS p50, ${percentile(0.95)} AS p95
     FROM failures JOIN occurrences ON failure_id = failures.id
     WHERE project_id = $1 AND last_seen >= $3 AND at >= $3 AND ($4::text[] IS NULL OR fingerprint = ANY($4))
     GROUP BY 1`,
      [projectId, dayStarts, dayStarts[0], only],
    );
  },
});
