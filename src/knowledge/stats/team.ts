// Queries across the machines of a team: who else has just hit a failure, and what nobody has fixed.

import * as z from "zod/mini";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import type { Queryable } from "../drivers/database.ts";
import { linksOf } from "../failures/links.ts";
import { CURRENT_VERSION_ID } from "../fixes/current-version.ts";
import { ELSEWHERE } from "../limits.ts";
import type { KnownFailure, OtherMachineOccurrence } from "../model/failures.ts";
import { linkedWith } from "../model/links.ts";
import { ageMs, isoText } from "../sql/expressions.ts";

export interface UnfixedFailure
  extends Pick<KnownFailure, "fingerprint" | "headline" | "occurrences" | "lastSeen"> {
  machines: number;
}

const RECENTLY = `now() - interval '${ELSEWHERE.withinMs} milliseconds'`;

const elsewhereInput = z.object({
  projectId: field.name,
  machineId: field.name,
  fingerprint: z.optional(field.name),
});

export const elsewhereCall = defineCall({
  name: "elsewhere",
  needs: "read",
  input: elsewhereInput,
  run: ({ db }, request) => elsewhere(db, request),
});

/** Lists the failures that other machines than `machineId` have hit recently, newest first. */
export function elsewhere(
  db: Queryable,
  { projectId, machineId, fingerprint }: z.output<typeof elsewhereInput>,
): Promise<OtherMachineOccurrence[]> {
  return db.query(
    `SELECT fingerprint, machine, agent, ${ageMs("at")} AS "ageMs"
     FROM (
       SELECT id, fingerprint FROM failures
       WHERE project_id = $1 AND last_seen > ${RECENTLY} AND ($3::text IS NULL OR fingerprint = $3)
       ORDER BY last_seen DESC LIMIT ${ELSEWHERE.pulled}
     ) AS recent, LATERAL (
       SELECT DISTINCT ON (machine_id) machine, agent, at FROM (
         SELECT machine_id, machine, agent, at FROM occurrences
         WHERE failure_id = recent.id AND at > ${RECENTLY} AND machine_id != $2 AND machine IS NOT NULL
         ORDER BY at DESC LIMIT ${ELSEWHERE.occurrencesRead}
       ) AS newest
       ORDER BY machine_id, at DESC
     ) AS latest
     ORDER BY at DESC LIMIT ${ELSEWHERE.pulled}`,
    [projectId, machineId, fingerprint ?? null],
  );
}

/**
 * Selects the fixes that apply in project $1 and that no person has rejected. `unfixed` also accepts the fix
 * of a linked failure, or of one with the same cause.
 */
const HAS_FIX = `SELECT FROM fixes WHERE scope_id IN ($1, '${GLOBAL_SCOPE}')
  AND (SELECT verdict FROM fix_versions WHERE id = ${CURRENT_VERSION_ID}) IS DISTINCT FROM 'rejected'`;

/** Lists the failures that have no fix, the most repeated first. */
export const unfixedCall = defineCall({
  name: "unfixed",
  needs: "read",
  input: field.page,
  async run({ db }, { projectId, limit }): Promise<UnfixedFailure[]> {
    const links = await linksOf(db, projectId);
    const fixed = await db.query<{ linked: string }>(
      `SELECT linked FROM unnest($2::text[]) AS linked WHERE EXISTS (${HAS_FIX} AND fixes.fingerprint = linked)`,
      [projectId, links.flat()],
    );
    return db.query(
      `SELECT fingerprint, headline, occurrences, ${isoText("last_seen")} AS "lastSeen",
       (SELECT count(DISTINCT machine_id) FROM occurrences WHERE failure_id = worst.id) AS machines
     FROM (
       SELECT id, fingerprint, headline, occurrences, last_seen FROM failures
       WHERE project_id = $1 AND fingerprint != ALL($3::text[])
        AND NOT EXISTS (${HAS_FIX} AND fixes.fingerprint = failures.fingerprint)
        AND NOT EXISTS (${HAS_FIX} AND cause_keys && exact_keys(failures.causes))
       ORDER BY occurrences DESC, last_seen DESC LIMIT $2
     ) AS worst ORDER BY occurrences DESC, last_seen DESC`,
      [projectId, limit, fixed.flatMap(({ linked }) => linkedWith(links, linked))],
    );
  },
});
