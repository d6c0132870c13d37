import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { changedSinceSeen } from "../../core/operations/seen.ts";
import { isoTime } from "../../core/time/duration.ts";
import { audit } from "../audit-log.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import { type Queryable, queryRow } from "../drivers/database.ts";
import { lacksAccess } from "../model/access.ts";
import {
  CASE_STATUSES,
  type Case,
  type CaseDecision,
  type CaseSnapshot,
  caseDecision,
  caseSnapshot,
  describeLastReview,
} from "../model/cases.ts";
import { isoText, nowMs } from "../sql/expressions.ts";
import { lockProject } from "../sql/locks.ts";

export const CASE_COLUMNS = `id, ${isoText("at")} AS at, machine, status, ${isoText("prior_at")} AS "priorAt", snapshot, reviews`;
export const IS_PRIOR = "coalesce(cases.status = 'approved' AND prior_at <= now(), false)";

const SHARED = `(snapshot -> 'components' ?| $4::text[])::integer
  + coalesce(snapshot ->> 'family' = ANY($5::text[]), false)::integer + (snapshot -> 'scope' ?| $6::text[])::integer`;

const ACTIONS = { approved: "approved", rejected: "rejected", short: "held" } as const;

const optionalNames = z.optional(field.names());
const casesInput = z.extend(field.page, {
  ids: optionalNames,
  status: z.optional(z.enum(CASE_STATUSES)),
  offset: field.offset,
  priorsAbout: z.optional(
    z.object({ components: optionalNames, families: optionalNames, scope: optionalNames }),
  ),
});

/**
 * Lists cases, newest first. With `priorsAbout` it lists only priors that share a component, family or scope
 * with it, and those that share the most come first.
 */
export const casesCall = defineCall({
  name: "cases",
  needs: "read",
  input: casesInput,
  run: ({ db }, request) => findCases(db, request),
});

function findCases(
  db: Queryable,
  { projectId, ids, status, priorsAbout, limit, offset = 0 }: z.output<typeof casesInput>,
): Promise<Case[]> {
  const { components = [], families = [], scope = [] } = priorsAbout ?? {};
  const sharedMin = Math.min(1, components.length + families.length + scope.length);
  return db.query(
    `SELECT ${CASE_COLUMNS}, ${IS_PRIOR} AS "isPrior" FROM cases
     WHERE project_id = $1 AND ($2::text[] IS NULL OR id = ANY($2)) AND (${IS_PRIOR} OR NOT $3) AND ${SHARED} >= $7
       AND status = coalesce($10, status)
     ORDER BY ${SHARED} DESC, cases.at DESC, id LIMIT $8 OFFSET $9`,
    [
      projectId,
      ids ?? null,
      priorsAbout !== undefined,
      components,
      families,
      scope,
      sharedMin,
      limit,
      offset,
      status ?? null,
    ],
  );
}

/**
 * Stores a case with a decision on it. A token without admin access may only mark an existing case as "short"
 * of evidence. An approved case becomes a prior after `graceMs`.
 */
export const reviewCaseCall = defineCall({
  name: "reviewCase",
  needs: "write",
  input: z.object({
    projectId: field.name,
    id: field.name,
    snapshot: caseSnapshot,
    decision: caseDecision,
    /** How many reviews the case had when it was read. Every change to a case adds one. */
    reviewsSeen: z.optional(field.wholeNumber),
    graceMs: field.wholeNumber,
    actor: field.actor,
  }),
  restrictRequest: ({ snapshot, decision, ...request }, token) => ({
    ...request,
    ...token.redact({ snapshot, decision }),
  }),
  run({ db }, request): Promise<Case> {
    const { id, snapshot, decision, reviewsSeen, graceMs, actor } = request;
    return db.transaction(async (transaction) => {
      const projectId = await lockProject(transaction, request.projectId);
      const [known] = await findCases(transaction, { projectId, ids: [id], limit: 1 });
      if (actor.isRestricted && !(known && decision.status === "short")) throw lacksAccess("admin");
      if (known && isRepeated(known, snapshot, decision)) return known;
      if (reviewsSeen !== undefined && reviewsSeen !== (known?.reviews.length ?? 0))
        throw changedSinceSeen(`Case ${id}`, known ? describeLastReview(known) : "It is gone.");

      const atMs = await nowMs(transaction);
      const reviews = [...(known?.reviews ?? []), { ...decision, at: isoTime(atMs), agent: actor.agent }];
      const priorAt = decision.status === "approved" ? isoTime(atMs + graceMs) : null;
      await audit(transaction, projectId, actor, ACTIONS[decision.status], `case ${id}`);
      return queryRow<Case>(
        transaction,
        `INSERT INTO cases VALUES ($1, $2, now(), $3, $4, $5::text::timestamptz, $6::text::jsonb, $7::text::jsonb)
       ON CONFLICT (project_id, id) DO UPDATE SET (status, prior_at, snapshot, reviews) =
         (excluded.status, excluded.prior_at, excluded.snapshot, excluded.reviews)
       RETURNING ${CASE_COLUMNS}, ${IS_PRIOR} AS "isPrior"`,
        [
          projectId,
          id,
          actor.machine ?? null,
          decision.status,
          priorAt,
          JSON.stringify(snapshot),
          JSON.stringify(reviews),
        ],
      );
    });
  },
});

/**
 * Whether the review is the same as the last one. Repeating an approval must not restart the grace period.
 */
function isRepeated(known: Case, snapshot: CaseSnapshot, decision: CaseDecision): boolean {
  const { status, path, reasons } = known.reviews.at(-1) ?? {};
  return isDeepStrictEqual([known.snapshot, { status, path, reasons }], [snapshot, decision]);
}
