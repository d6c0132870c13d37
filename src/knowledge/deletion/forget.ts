// Deletes what a person selects from every table, for `waysign forget`. It leaves a tombstone, from which
// each board learns at its next sync to delete its own copy.

import * as z from "zod/mini";
import { digestOf } from "../../core/hash.ts";
import { isoTime } from "../../core/time/duration.ts";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import { audit } from "../audit-log.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import { type Queryable, queryRow, type Transaction } from "../drivers/database.ts";
import { STATS } from "../limits.ts";
import { type RecordCounts, selectionSchema } from "../model/backup-records.ts";
import { fingerprintsOf } from "../model/failures.ts";
import { describeSelection, type ForgetSelection } from "../model/tombstones.ts";
import { nowMs } from "../sql/expressions.ts";
import { lockProject } from "../sql/locks.ts";
import { reindexMany, removeFailures, removeFixes } from "./remove.ts";
import {
  findSelected,
  isSelected,
  OCCURRENCE_IS_SELECTED,
  parametersOf,
  type SelectedRows,
} from "./selected.ts";
import { addTombstone } from "./tombstones.ts";

const ERASE_PAYLOADS = `UPDATE events SET payload = NULL
  WHERE project_id IN (SELECT id FROM projects WHERE $1 IN (id, merged_into)) AND payload IS NOT NULL AND ${isSelected(
    {
      fingerprint: "coalesce(payload #>> '{sighting,failure,fingerprint}', payload ->> 'fingerprint')",
      at: "(payload ->> 'at')::timestamptz",
      host: "payload ->> 'host'",
      machine: "payload ->> 'machine'",
    },
  )}`;

/** This covers the events of all projects, because any of them may have revised a global fix. */
const ERASE_FIX_PAYLOADS = `UPDATE events SET payload = NULL
  WHERE payload IS NOT NULL AND payload ->> 'fixId' IN (SELECT unnest($1::text[]))`;

const DELETE_OCCURRENCES = `DELETE FROM occurrences USING failures
  WHERE failures.id = failure_id AND project_id = $1 AND ${OCCURRENCE_IS_SELECTED}`;

const SELECTED_CASES = `FROM cases WHERE project_id = $1
  AND ${isSelected({ fingerprint: "snapshot ->> 'fingerprint'", at: "at", host: "machine", machine: "machine" })}`;

/** Deletes the cases and also their entries in packages, because an entry holds phrases about its case. */
const DELETE_CASES = `WITH gone AS (DELETE ${SELECTED_CASES} RETURNING id)
  UPDATE packages SET entries = (
    SELECT coalesce(jsonb_agg(entry), '[]') FROM jsonb_array_elements(entries) AS entry
    WHERE entry ->> 'caseId' NOT IN (SELECT id FROM gone)
  ) WHERE project_id = $1`;

/**
 * Recomputes failures that lost some of their occurrences. The headline and excerpt may have come from a
 * deleted occurrence, so they are taken from a remaining event or fix, or else from the signature, which all
 * share.
 */
const REBUILD_FAILURES = `UPDATE failures SET
  (occurrences, first_seen, last_seen) = (
    SELECT count(*), coalesce(min(at), first_seen), coalesce(max(at), last_seen)
    FROM occurrences WHERE failure_id = failures.id
  ),
  (headline, excerpt) = (
    SELECT coalesce(told ->> 'headline', split_part(signature, E'\\n', 1)), coalesce(told ->> 'excerpt', signature)
    FROM coalesce(
      (SELECT payload #> '{sighting,failure}' FROM occurrences JOIN events ON events.project_id = $1 AND events.id = event_id
       WHERE failure_id = failures.id AND payload IS NOT NULL ORDER BY at LIMIT 1),
      (SELECT sighting -> 'failure' FROM fixes WHERE project_id = $1 AND fingerprint = failures.fingerprint LIMIT 1)
    ) AS told
  )
  WHERE project_id = $1 AND fingerprint = ANY($2)`;

/** `id` becomes the id of the tombstone. Without it the call is a preview, which only counts. */
export const forgetCall = defineCall({
  name: "forget",
  needs: "admin",
  input: z.object({
    projectId: field.name,
    selection: selectionSchema,
    id: z.optional(field.name),
    actor: field.actor,
  }),
  async run({ db }, request): Promise<ForgetResult> {
    const { id, actor } = request;
    const forgotten = await db.transaction(
      async (transaction) => {
        const projectId = id ? await lockProject(transaction, request.projectId) : request.projectId;
        if (id) await lockProject(transaction, GLOBAL_SCOPE);
        const selection = await withOtherFingerprints(transaction, projectId, request.selection);
        const selected = await findSelected(transaction, projectId, selection);
        const summary = await summarise(transaction, projectId, selection, selected);
        if (id && (await addTombstones(transaction, projectId, id, selection, selected))) {
          await erase(transaction, projectId, selection, selected);
          await audit(transaction, projectId, actor, "forgot", describeSelection(selection));
        }
        return summary;
      },
      id ? "long" : "snapshot",
    );
    if (id) await db.scrub?.("records");
    return forgotten;
  },
});

/**
 * Adds a failure's former and current fingerprints to the selection. Events, and boards with older rules,
 * still hold the failure under the fingerprint that it had at the time.
 */
async function withOtherFingerprints(
  db: Queryable,
  projectId: string,
  selection: ForgetSelection,
): Promise<ForgetSelection> {
  if (!selection.fingerprints) return selection;
  const others = await db.query<{ fingerprint: string }>(
    `WITH asked AS (
       SELECT unnest($2::text[]) AS fingerprint
       UNION SELECT fingerprint FROM former_fingerprints WHERE project_id = $1 AND former = ANY($2) AND is_heir
     )
     SELECT fingerprint FROM asked
     UNION SELECT former FROM former_fingerprints JOIN asked USING (fingerprint) WHERE project_id = $1 AND is_heir`,
    [projectId, selection.fingerprints],
  );
  return { ...selection, fingerprints: [...new Set([...selection.fingerprints, ...fingerprintsOf(others)])] };
}

async function summarise(
  db: Queryable,
  projectId: string,
  selection: ForgetSelection,
  { failures, fixes }: SelectedRows,
): Promise<ForgetResult> {
  const { examples, globalFixesLeft } = await queryRow<Pick<ForgetResult, "examples" | "globalFixesLeft">>(
    db,
    `SELECT (
       SELECT coalesce(json_agg(json_build_object('fingerprint', fingerprint, 'headline', headline) ORDER BY last_seen DESC), '[]')
       FROM failures WHERE project_id = $1 AND fingerprint = ANY($2)
     ) AS examples,
     (SELECT count(*) FROM fixes WHERE scope_id = $3 AND project_id != $1 AND fingerprint = ANY($4)) AS "globalFixesLeft"`,
    [
      projectId,
      fingerprintsOf(failures.slice(0, STATS.offenders)),
      GLOBAL_SCOPE,
      selection.fingerprints ?? [],
    ],
  );
  const cases = await db.query<{ id: string }>(
    `SELECT id ${SELECTED_CASES}`,
    parametersOf(projectId, selection),
  );
  const versions = await db.query<{ id: string }>("SELECT id FROM fix_versions WHERE fix_id = ANY($1)", [
    idsOf(fixes),
  ]);
  const contents = [...fingerprintsOf(failures), ...idsOf(versions), ...idsOf(cases)];
  return {
    failures: failures.filter(({ isWhole }) => isWhole).length,
    occurrences: failures.reduce((sum, { occurrences }) => sum + occurrences, 0),
    fixes: fixes.length,
    cases: cases.length,
    examples,
    globalFixesLeft,
    digest: digestOf(contents.sort()),
  };
}

/**
 * Returns false if the tombstone exists already. The call is then a retry, and must not delete what has
 * arrived since the first attempt.
 */
async function addTombstones(
  transaction: Transaction,
  projectId: string,
  id: string,
  selection: ForgetSelection,
  { fixes }: SelectedRows,
): Promise<boolean> {
  const at = isoTime(await nowMs(transaction));
  if (!(await addTombstone(transaction, projectId, { id, at, selection, fixIds: idsOf(fixes) })))
    return false;
  const fixIds = idsOf(fixes.filter(({ isGlobal }) => isGlobal));
  if (fixIds.length > 0)
    await addTombstone(transaction, GLOBAL_SCOPE, { id: `${id}-global`, at, selection: null, fixIds });
  return true;
}

async function erase(
  transaction: Transaction,
  projectId: string,
  selection: ForgetSelection,
  { failures, fixes }: SelectedRows,
): Promise<void> {
  await transaction.query(ERASE_PAYLOADS, parametersOf(projectId, selection));
  if (fixes.length > 0) await transaction.query(ERASE_FIX_PAYLOADS, [idsOf(fixes)]);
  await transaction.query(DELETE_OCCURRENCES, parametersOf(projectId, selection));
  await transaction.query(DELETE_CASES, parametersOf(projectId, selection));
  await removeFixes(transaction, idsOf(fixes));
  await removeFailures(transaction, projectId, fingerprintsOf(failures.filter(({ isWhole }) => isWhole)));
  await transaction.query(REBUILD_FAILURES, [
    projectId,
    fingerprintsOf(failures.filter(({ isWhole }) => !isWhole)),
  ]);
  await reindexMany(transaction, projectId, fingerprintsOf([...failures, ...fixes]));
  await reindexMany(transaction, GLOBAL_SCOPE, fingerprintsOf(fixes.filter(({ isGlobal }) => isGlobal)));
}

const idsOf = (rows: readonly { id: string }[]): string[] => rows.map(({ id }) => id);

export interface ForgetResult extends RecordCounts {
  cases: number;
  /** A few of the failures that are affected. */
  examples: { fingerprint: string; headline: string }[];
  /** How many global fixes other projects have made for the failure. Those are not deleted. */
  globalFixesLeft: number;
  /** Changes when another failure, version of a fix or case is selected. Further occurrences leave it as it is. */
  digest: string;
}
