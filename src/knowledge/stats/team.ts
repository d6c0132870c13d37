// Queries across the machines of a team: who else has just hit a failure, and what nobody has fixed.

import * as z from "zod/mini";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import type { Queryable } from "../drivers/database.ts";
import { MOST_REPEATED_FIRST } from "../failures/find.ts";
import { LACKS_FIX } from "../failures/its-fixes.ts";
import { ELSEWHERE } from "../limits.ts";
import type { KnownFailure, OtherMachineOccurrence } from "../model/failures.ts";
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

/** Lists the failures for which agents are offered no fix, the most repeated first. */
export const unfixedCall = defineCall({
  name: "unfixed",
  needs: "read",
  input: field.page,
  run({ db }, { projectId, limit }): Promise<UnfixedFailure[]> {
    return db.query(
      `SELECT fingerprint, headline, occurrences, ${isoText("last_seen")} AS "lastSeen",
       (SELECT count(DISTINCT machine_id) FROM occurrences WHERE failure_id = worst.id) AS machines
     FROM (
       SELECT * FROM failures WHERE project_id = $1 AND ${LACKS_FIX} ORDER BY ${MOST_REPEATED_FIRST} LIMIT $2
     ) AS worst ORDER BY ${MOST_REPEATED_FIRST}`,
      [projectId, limit],
    );
  },
});
