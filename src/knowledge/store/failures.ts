import { SHOWN_OCCURRENCES_MAX } from "../../base/limits.ts";
import { type Queryable, queryRow } from "../drivers/database.ts";
import type { Sighting } from "../events.ts";
import type { FailureDetail, Fix, KnownFailure, Occurrence, Page, Stats } from "../knowledge.ts";
import { GLOBAL_SCOPE } from "../project-names.ts";
import { fixesWithHistory } from "./fixes.ts";
import { isoText } from "./sql.ts";

const ITS_FIXES = `fixes WHERE fixes.fingerprint = failures.fingerprint
  AND scope_id IN (failures.project_id, '${GLOBAL_SCOPE}')`;

const SELECT_FAILURES = `SELECT fingerprint, rules_version AS "rulesVersion", category, tool, code, headline,
    signature, excerpt, transient, flaky, occurrences,
    ${isoText("first_seen")} AS "firstSeen", ${isoText("last_seen")} AS "lastSeen",
    (SELECT count(*) FROM ${ITS_FIXES}) AS "fixCount"
  FROM failures WHERE project_id = $1`;

export function listFailures(db: Queryable, page: Page & { only?: string[] }): Promise<KnownFailure[]> {
  return db.query(
    `${SELECT_FAILURES} AND ($3::text[] IS NULL OR fingerprint = ANY($3)) ORDER BY last_seen DESC, id DESC LIMIT $2`,
    [page.projectId, page.limit, page.only ?? null],
  );
}

export async function failureDetail(
  db: Queryable,
  projectId: string,
  fingerprint: string,
): Promise<FailureDetail | null> {
  const [own] = await db.query<KnownFailure>(`${SELECT_FAILURES} AND fingerprint = $2`, [
    projectId,
    fingerprint,
  ]);
  const fixes = await fixesWithHistory(db, projectId, fingerprint);
  const failure = own ?? (fixes[0] && metOnlyElsewhere(fixes[0].fix, fixes.length));
  if (!failure) return null;
  const occurrences = await db.query<Occurrence>(
    `SELECT ${isoText("at")} AS at, agent, branch, command, exit_code AS "exitCode", platform, versions
     FROM occurrences WHERE failure_id = (SELECT id FROM failures WHERE project_id = $1 AND fingerprint = $2)
     ORDER BY occurrences.at DESC LIMIT $3`,
    [projectId, fingerprint, SHOWN_OCCURRENCES_MAX],
  );
  return { failure, sighting: sightingOf(failure, occurrences[0]), occurrences, fixes };
}

function sightingOf(known: KnownFailure, latest: Occurrence | undefined): Sighting {
  const { flaky, occurrences, firstSeen, lastSeen, fixCount, ...failure } = known;
  const { command = null, exitCode = null, platform = "", versions = {} } = latest ?? {};
  return { failure, command, exitCode, platform, versions };
}

/** A failure that this project knows only through a global fix. */
function metOnlyElsewhere({ sighting, at }: Fix, fixCount: number): KnownFailure {
  return { ...sighting.failure, flaky: false, occurrences: 0, firstSeen: at, lastSeen: at, fixCount };
}

export function stats(db: Queryable, projectId: string): Promise<Stats> {
  return queryRow<Stats>(
    db,
    `SELECT count(*) AS failures, coalesce(sum(occurrences), 0)::bigint AS occurrences,
       count(*) FILTER (WHERE EXISTS (SELECT FROM ${ITS_FIXES})) AS "failuresWithFix",
       (SELECT count(*) FROM fixes WHERE project_id = $1) AS fixes,
       (SELECT json_build_object(
          'success', count(*) FILTER (WHERE outcome = 'success'),
          'failure', count(*) FILTER (WHERE outcome = 'failure'),
          'unknown', count(*) FILTER (WHERE outcome = 'unknown'))
        FROM outcomes JOIN fix_versions ON fix_versions.id = version_id JOIN fixes ON fixes.id = fix_id
        WHERE fixes.project_id = $1) AS outcomes
     FROM failures WHERE project_id = $1`,
    [projectId],
  );
}
