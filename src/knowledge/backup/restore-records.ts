// Merges a batch of a backup's records into one project, for `db restore` and `team join`. It only adds, so
// merging the same records again changes nothing.

import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import { audit } from "../audit-log.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import type { TokenScope } from "../calls/token-scope.ts";
import { retentionDays, storeRetention } from "../deletion/retention.ts";
import { findSelected } from "../deletion/selected.ts";
import { addTombstone, tombstonesOf } from "../deletion/tombstones.ts";
import type { Transaction } from "../drivers/database.ts";
import { applyFailures } from "../intake/apply-failures.ts";
import { lockGlobalIfTouched } from "../intake/apply-fixes.ts";
import { applyPreexisting } from "../intake/apply-preexisting.ts";
import { addToLedger } from "../intake/event-ledger.ts";
import { RESTORE_BATCH } from "../limits.ts";
import type { Actor, Sender } from "../model/access.ts";
import {
  type BackupRecord,
  backupRecord,
  type RecordOf,
  type RestoreResult,
} from "../model/backup-records.ts";
import { EVENT_FORMAT } from "../model/events.ts";
import { covers, type ForgetSelection, type ForgettableRecord } from "../model/tombstones.ts";
import { lockProject } from "../sql/locks.ts";
import { redactedPlan, redactedTask } from "../tasks/redact-request.ts";
import { attributeTo } from "./attribution.ts";
import { restoreFixes } from "./restore-fixes.ts";
import { restoreList } from "./restore-tasks.ts";

type IsForgotten = (thing: ForgettableRecord) => boolean;

/** The kinds of record that a token without admin access may import. Its other records are ignored. */
const FOR_ANY_WRITER: BackupRecord["kind"][] = ["failure", "fix", "former", "events"];

const GIVEN = "jsonb_to_recordset($2::text::jsonb) AS given";
const HAS_FAILURE = "EXISTS (SELECT FROM failures WHERE project_id = $1 AND fingerprint";

/** The kinds of record that a single INSERT restores. $1 is the project's id, and $2 the records as JSON. */
const INSERTS = {
  link: `WITH added AS (
      INSERT INTO links SELECT $1, first, second, agent, at FROM ${GIVEN} (first text, second text, agent text, at timestamptz)
      WHERE ${HAS_FAILURE} = first) AND ${HAS_FAILURE} = second) ON CONFLICT DO NOTHING RETURNING at
    )
    UPDATE projects SET change_number = change_number + 1 WHERE id = $1 AND EXISTS (SELECT FROM added)`,
  former: `INSERT INTO former_fingerprints SELECT $1, former, fingerprint, "isHeir"
    FROM ${GIVEN} (former text, fingerprint text, "isHeir" boolean) ON CONFLICT DO NOTHING`,
  audit: `INSERT INTO audit SELECT id, $1, at, agent, machine, token, action, subject
    FROM ${GIVEN} (id text, at timestamptz, agent text, machine text, token text, action text, subject text)
    ON CONFLICT DO NOTHING`,
  evidence: `INSERT INTO library_counts SELECT given.* FROM ${GIVEN} (namespace text, id text, section text,
      returned integer, relevant integer, irrelevant integer, used integer, doubts integer)
    WHERE $1 = '${GLOBAL_SCOPE}' ON CONFLICT DO NOTHING`,
  case: `INSERT INTO cases SELECT $1, given.* FROM ${GIVEN}
    (id text, at timestamptz, machine text, status text, "priorAt" timestamptz, snapshot jsonb, reviews jsonb)
    ON CONFLICT DO NOTHING`,
  package: `INSERT INTO packages SELECT $1, given.* FROM ${GIVEN} (name text, status text, entries jsonb)
    ON CONFLICT DO NOTHING`,
};

/**
 * `restoreId` is the same for all batches of one restore, which thus gets a single audit entry per project.
 */
export const restoreRecordsCall = defineCall({
  name: "absorb",
  needs: "write",
  input: z.object({
    projectId: field.name,
    records: z.array(backupRecord).check(z.maxLength(RESTORE_BATCH.records)),
    restoreId: field.name,
    actor: field.actor,
  }),
  restrictRequest: (request, token) => ({
    ...request,
    records: request.records.map((record) => redactedRecord(token, record)),
  }),
  run({ db }, request): Promise<RestoreResult> {
    const { actor, restoreId } = request;
    const records = request.records.filter(
      ({ kind }) => !actor.isRestricted || FOR_ANY_WRITER.includes(kind),
    );
    const ofKind = <Kind extends BackupRecord["kind"]>(kind: Kind): RecordOf<Kind>[] =>
      records.filter((record): record is RecordOf<Kind> => record.kind === kind);

    return db.transaction(async (transaction) => {
      const projectId = await lockProject(transaction, request.projectId);
      await lockGlobalIfTouched(transaction, ofKind("fix"));
      const unheeded = await restoreTombstones(
        transaction,
        projectId,
        ofKind("tombstone").filter(({ tasks }) => !tasks),
      );
      const list = await restoreList(transaction, projectId, {
        tombstones: ofKind("tombstone"),
        tasks: ofKind("task"),
        plans: ofKind("plan"),
      });
      const isCovered = await forgottenIn(transaction, projectId);
      let forgotten = 0;
      function isForgotten(thing: ForgettableRecord): boolean {
        if (!isCovered(thing)) return false;
        forgotten++;
        return true;
      }
      const fixes = ofKind("fix").filter(({ fixId, sighting: { failure }, versions }) =>
        versions.every((version) => !isForgotten({ ...version, fixId, fingerprint: failure.fingerprint })),
      );
      const added = {
        ...(await restoreFailures(transaction, projectId, ofKind("failure"), isForgotten, actor)),
        fixes: await restoreFixes(transaction, projectId, fixes, actor),
      };
      for (const kind of ["link", "former", "audit", "evidence", "case", "package"] as const) {
        const rows = ofKind(kind).filter((row) => row.kind !== "case" || !isForgotten(forgettableCase(row)));
        if (rows.length > 0) await transaction.query(INSERTS[kind], [projectId, JSON.stringify(rows)]);
      }
      for (const { events } of ofKind("events")) await addToLedger(transaction, projectId, events);
      for (const record of ofKind("retention")) await keepLongerRetention(transaction, record, actor);
      if (projectId !== GLOBAL_SCOPE)
        await audit(
          transaction,
          projectId,
          actor,
          "restored",
          "failures and fixes",
          `${restoreId}-${projectId}`,
        );
      return { ...added, unheeded, forgotten, list };
    }, "long");
  },
});

function redactedRecord(token: TokenScope, record: BackupRecord): BackupRecord {
  if (record.kind === "task") return redactedTask(token, record);
  if (record.kind === "plan") return { ...record, plan: redactedPlan(token, record.plan) };
  return token.redact(record);
}

function forgettableCase({ at, machine, snapshot }: RecordOf<"case">): ForgettableRecord {
  return { at, machine: machine ?? undefined, fingerprint: snapshot.fingerprint ?? undefined };
}

/**
 * Stores the backup's tombstones, which keep forgotten text from coming back later. A restore never deletes,
 * so where a tombstone covers something that is already here, its selection is returned for a warning.
 */
async function restoreTombstones(
  transaction: Transaction,
  projectId: string,
  tombstones: readonly RecordOf<"tombstone">[],
): Promise<ForgetSelection[]> {
  const unheeded: ForgetSelection[] = [];
  for (const tombstone of tombstones) {
    const { selection, at } = tombstone;
    if (!(await addTombstone(transaction, projectId, tombstone)) || !selection) continue;
    const until = selection.until && selection.until < at ? selection.until : at;
    const { failures } = await findSelected(transaction, projectId, { ...selection, until });
    if (failures.length > 0) unheeded.push({ ...selection, until });
  }
  return unheeded;
}

async function forgottenIn(transaction: Transaction, projectId: string): Promise<IsForgotten> {
  const tests = (await tombstonesOf(transaction, [projectId])).map((tombstone): IsForgotten => {
    const isCovered = covers(tombstone);
    return (thing) => Date.parse(thing.at) < Date.parse(tombstone.at) && isCovered(thing);
  });
  return (thing) => tests.some((test) => test(thing));
}

/**
 * Turns each occurrence back into the event that created it, and adds that through the event ledger as sync
 * does. An occurrence that is already here thus does not count twice.
 */
async function restoreFailures(
  transaction: Transaction,
  projectId: string,
  records: readonly RecordOf<"failure">[],
  isForgotten: IsForgotten,
  sender: Sender,
): Promise<Pick<RestoreResult, "failures" | "occurrences">> {
  const events = records.flatMap(({ failure, occurrences }) =>
    occurrences
      .filter((occurrence) => !isForgotten({ ...occurrence, fingerprint: failure.fingerprint }))
      .map(({ eventId, command, exitCode, platform, versions, ...source }) => ({
        id: eventId,
        kind: "failure",
        format: EVENT_FORMAT,
        payload: {
          ...attributeTo(source, sender),
          sighting: { failure, command, exitCode, platform, versions },
        },
      })),
  );
  const fresh = await addToLedger(transaction, projectId, events, { keepsPayloads: false });
  const failures = await applyFailures(transaction, projectId, fresh);
  const freshIds = new Set(fresh.map(({ id }) => id));
  for (const { failure, retries, occurrences } of records) {
    if (!retries) continue;
    // Retries are stored only as totals. If all occurrences were new, the backup is a separate history and
    // the totals add up. Otherwise it is the same history, and the larger total wins.
    const isSeparate = occurrences.every(({ eventId }) => freshIds.has(eventId));
    await transaction.query(
      `UPDATE failures SET retries = greatest(retries, $3 + retries * $5),
         retries_passed = greatest(retries_passed, $4 + retries_passed * $5)
       WHERE project_id = $1 AND fingerprint = $2`,
      [projectId, failure.fingerprint, retries.tried, retries.passed, Number(isSeparate)],
    );
  }
  await applyPreexisting(
    transaction,
    projectId,
    records.flatMap(({ failure: { fingerprint }, preexisting }) =>
      preexisting ? { fingerprint, ...preexisting } : [],
    ),
  );
  return { failures, occurrences: fresh.length };
}

/**
 * Keeps the longer of each retention period, so that the next pruning does not delete what was just restored.
 */
async function keepLongerRetention(
  transaction: Transaction,
  { days }: RecordOf<"retention">,
  actor: Actor,
): Promise<void> {
  const ours = await retentionDays(transaction);
  const longer = {
    samples: Math.max(ours.samples, days.samples),
    failures: Math.max(ours.failures, days.failures),
    audit: Math.max(ours.audit, days.audit),
    tasks: Math.max(ours.tasks, days.tasks ?? 0),
  };
  if (!isDeepStrictEqual(ours, longer)) await storeRetention(transaction, longer, actor);
}
