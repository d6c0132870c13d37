import * as z from "zod/mini";
import { exactKeysOf } from "../../fingerprint/causes/keys.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import type { Queryable } from "../drivers/database.ts";
import { fixesWithHistory } from "../fixes/fixes.ts";
import { SHOWN_OCCURRENCES_MAX } from "../limits.ts";
import type { Occurrence } from "../model/events.ts";
import {
  countInUse,
  type FailureDetail,
  type KnownFailure,
  type StoredOccurrence,
} from "../model/failures.ts";
import type { Fix } from "../model/fixes.ts";
import { isoText } from "../sql/expressions.ts";
import { IS_PREEXISTING } from "./flaky-and-preexisting.ts";
import { FIX_COUNTS } from "./its-fixes.ts";
import { sameFailures } from "./links.ts";

export const FAILURE_COLUMNS = `fingerprint, rules_version AS "rulesVersion", category, tool, code, headline,
  signature, excerpt, transient, causes`;

/**
 * Reads the rows of `failures` that `page` selects, in `order`. The page is cut first, so that no fixes are
 * looked up for the rows that it skips.
 */
export async function readFailures(
  db: Queryable,
  { page, order }: { page: string; order: string },
  parameters: [projectId: string, ...unknown[]],
): Promise<KnownFailure[]> {
  const rows = await db.query<Required<Omit<KnownFailure, "fixCount">>>(
    `SELECT ${FAILURE_COLUMNS}, occurrences, ${IS_PREEXISTING} AS preexisting,
       json_build_object('tried', retries, 'passed', retries_passed) AS retries,
       ${isoText("first_seen")} AS "firstSeen", ${isoText("last_seen")} AS "lastSeen", ${FIX_COUNTS} AS "fixCounts"
     FROM (${page}) AS failures ORDER BY ${order}`,
    parameters,
  );
  return rows.map((row) => ({ ...row, fixCount: countInUse(row.fixCounts) }));
}

export const LATEST_FIRST = "last_seen DESC, id DESC";

const failuresInput = z.extend(field.page, { offset: field.offset, only: z.optional(field.names()) });

/** Lists a project's failures, the most recently seen first. `only` limits the list to these fingerprints. */
export const failuresCall = defineCall({
  name: "failures",
  needs: "read",
  input: failuresInput,
  run: ({ db }, page) => listFailures(db, page),
});

function listFailures(
  db: Queryable,
  { projectId, limit, offset = 0, only }: z.output<typeof failuresInput>,
): Promise<KnownFailure[]> {
  const page = `SELECT * FROM failures WHERE project_id = $1 AND ($2::text[] IS NULL OR fingerprint = ANY($2))
    ORDER BY ${LATEST_FIRST} LIMIT $3 OFFSET $4`;
  return readFailures(db, { page, order: LATEST_FIRST }, [projectId, only ?? null, limit, offset]);
}

/** Gives one failure with its latest occurrences and its fixes, including those of linked failures. */
export const failureCall = defineCall({
  name: "failure",
  needs: "read",
  input: z.object({ projectId: field.name, fingerprint: field.name }),
  async run({ db }, { projectId, fingerprint: asked }): Promise<FailureDetail | null> {
    const { fingerprint, splitInto } = await successorsOf(db, projectId, asked);
    const same = await sameFailures(db, projectId, fingerprint);
    const rows = await listFailures(db, { projectId, only: same, limit: same.length });
    const causeKeys = rows.flatMap(exactKeysOf);
    const fixes = await fixesWithHistory(db, projectId, same, causeKeys);
    const own = rows.find((row) => row.fingerprint === fingerprint);
    const failure = own
      ? combineLinked(own, rows)
      : fixes[0] && failureOfGlobalFix(fixes[0].fix, fixes.length);
    if (!failure) return null;
    const occurrences = await db.query<StoredOccurrence>(
      `SELECT ${isoText("at")} AS at, agent, token, host, machine, branch, command, exit_code AS "exitCode", platform, versions
     FROM failures, LATERAL (SELECT * FROM occurrences WHERE failure_id = failures.id ORDER BY at DESC LIMIT $3) AS latest
     WHERE project_id = $1 AND fingerprint = ANY($2) ORDER BY latest.at DESC LIMIT $3`,
      [projectId, same, SHOWN_OCCURRENCES_MAX],
    );
    return {
      failure,
      sighting: latestOccurrence(failure, occurrences[0]),
      occurrences,
      fixes,
      linked: same.slice(1),
      splitInto,
    };
  },
});

/**
 * Resolves a fingerprint that older rules produced to the one that its failure has now. `splitInto` lists the
 * other fingerprints to which newer rules have moved some of its fixes.
 */
async function successorsOf(
  db: Queryable,
  projectId: string,
  asked: string,
): Promise<{ fingerprint: string; splitInto: string[] }> {
  const rows = await db.query<{ fingerprint: string }>(
    `SELECT fingerprint FROM (
       SELECT fingerprint, 0 AS rank FROM failures WHERE project_id = $1 AND fingerprint = $2
       UNION SELECT fingerprint, 2 - is_heir::integer FROM former_fingerprints WHERE project_id = $1 AND former = $2
     ) AS successors ORDER BY rank, fingerprint`,
    [projectId, asked],
  );
  const [fingerprint = asked, ...splitInto] = rows.map((row) => row.fingerprint);
  return { fingerprint, splitInto };
}

function combineLinked(own: KnownFailure, linked: readonly KnownFailure[]): KnownFailure {
  const times = linked.flatMap(({ firstSeen, lastSeen }) => [firstSeen, lastSeen]).sort();
  const occurrences = linked.reduce((sum, failure) => sum + failure.occurrences, 0);
  return {
    ...own,
    occurrences,
    firstSeen: times[0] ?? own.firstSeen,
    lastSeen: times.at(-1) ?? own.lastSeen,
  };
}

function latestOccurrence(known: KnownFailure, latest: StoredOccurrence | undefined): Occurrence {
  const { preexisting, retries, occurrences, firstSeen, lastSeen, fixCount, fixCounts, ...failure } = known;
  const { command = null, exitCode = null, platform = "", versions = {} } = latest ?? {};
  return { failure, command, exitCode, platform, versions };
}

/** Describes a failure that never happened in this project, and is known only through a global fix. */
function failureOfGlobalFix({ sighting: occurrence, at }: Fix, fixCount: number): KnownFailure {
  return {
    ...occurrence.failure,
    preexisting: false,
    retries: { tried: 0, passed: 0 },
    occurrences: 0,
    firstSeen: at,
    lastSeen: at,
    fixCount,
  };
}
