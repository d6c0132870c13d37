// Reads the knowledge base as the records of a backup. It uses cursors, so its memory does not grow with the
// database.

import * as z from "zod/mini";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import { CASE_COLUMNS } from "../cases/cases.ts";
import { retentionDays } from "../deletion/retention.ts";
import { TOMBSTONE_COLUMNS } from "../deletion/tombstones.ts";
import type { Transaction } from "../drivers/database.ts";
import { FAILURE_COLUMNS } from "../failures/failures.ts";
import type { BackupRecord, TakePage } from "../model/backup-records.ts";
import { listProjects } from "../projects/projects.ts";
import { isoText } from "../sql/expressions.ts";
import { STORED_PLANS, STORED_TASKS } from "../tasks/stored.ts";

export const BACKUP = { occurrencesPerRecord: 200, eventsPerRecord: 1000, recordsPerPage: 100 };

const unlessNull = (pairs: string): string => `jsonb_strip_nulls(jsonb_build_object(${pairs}))`;
const asRecords = (kind: BackupRecord["kind"], rows: string): string =>
  `SELECT '{"kind": "${kind}"}' || to_jsonb(found) AS record FROM (${rows}) AS found`;

const OCCURRENCE = `jsonb_build_object('eventId', event_id, 'at', ${isoText("at")}, 'agent', agent, 'branch', branch,
    'command', command, 'exitCode', exit_code, 'platform', platform, 'versions', versions)
  || ${unlessNull(`'host', host, 'machine', machine, 'machineId', machine_id, 'token', token,
    'lookup', CASE WHEN was_hit IS NOT NULL THEN jsonb_build_object('wasHit', was_hit, 'ms', recall_ms) END`)}`;

/** A failure without occurrences gets no record. A restore recreates it from its fix. */
const FAILURES = `SELECT jsonb_build_object('kind', 'failure', 'occurrences', parts.occurrences,
    'failure', (SELECT to_jsonb(failure) FROM (SELECT ${FAILURE_COLUMNS}) AS failure))
  || ${unlessNull(`'retries', CASE WHEN part = 0 AND retries > 0
    THEN jsonb_build_object('tried', retries, 'passed', retries_passed) END,
    'preexisting', CASE WHEN part = 0 AND preexisting_at IS NOT NULL
    THEN jsonb_strip_nulls(jsonb_build_object(
      'keys', preexisting_keys, 'commit', preexisting_commit, 'at', ${isoText("preexisting_at")}
    )) END`)} AS record
  FROM failures, LATERAL (
    SELECT part, jsonb_agg(${OCCURRENCE} ORDER BY at) AS occurrences FROM (
      SELECT *, (row_number() OVER (ORDER BY at, event_id) - 1) / ${BACKUP.occurrencesPerRecord} AS part
      FROM occurrences WHERE failure_id = failures.id
    ) AS numbered GROUP BY part ORDER BY part
  ) AS parts WHERE project_id = $1`;

const VOTES = `SELECT coalesce(jsonb_agg(jsonb_build_object(
    'agentId', agent_id, 'episode', episode, 'outcome', outcome, 'at', ${isoText("at")})
    || ${unlessNull("'token', outcomes.token")} ORDER BY agent_id, episode), '[]')
  FROM outcomes WHERE version_id = fix_versions.id`;

const VERSIONS = `SELECT jsonb_agg(jsonb_build_object('versionId', id, 'parentId', parent_id, 'text', text, 'origin', origin,
    'verdict', verdict, 'at', ${isoText("created_at")}, 'agent', agent, 'branch', branch, 'votes', (${VOTES}))
    || ${unlessNull("'host', host, 'machine', machine, 'token', token, 'isDeclined', nullif(is_declined, false)")}
    ORDER BY number)
  FROM fix_versions WHERE fix_id = fixes.id`;

const FIXES = `SELECT jsonb_build_object('kind', 'fix', 'fixId', id, 'global', scope_id = '${GLOBAL_SCOPE}',
    'sighting', sighting, 'versions', (${VERSIONS}))
  || ${unlessNull(`'authorId', author_id, 'change', change, 'quietUntil', ${isoText("quiet_until")}`)} AS record
  FROM fixes WHERE project_id = $1`;

const OTHER_EVENTS = `SELECT jsonb_agg(jsonb_build_object('id', id, 'kind', kind, 'format', format)) AS events FROM (
    SELECT id, kind, format, (row_number() OVER (ORDER BY id) - 1) / ${BACKUP.eventsPerRecord} AS part FROM events
    WHERE project_id = $1 AND NOT EXISTS (
      SELECT FROM occurrences JOIN failures ON failures.id = failure_id WHERE project_id = $1 AND event_id = events.id
    )
  ) AS numbered GROUP BY part`;

/**
 * The queries for one project, in the order in which a restore needs their records. Tombstones come before
 * what they may cover. Event ids come last, so that an interrupted restore has not marked an event as applied
 * without storing its result.
 */
const SECTIONS = [
  asRecords("tombstone", `SELECT ${TOMBSTONE_COLUMNS} FROM tombstones WHERE scope_id = $1`),
  FAILURES,
  FIXES,
  asRecords("link", `SELECT first, second, agent, ${isoText("at")} AS at FROM links WHERE project_id = $1`),
  asRecords(
    "former",
    `SELECT former, fingerprint, is_heir AS "isHeir" FROM former_fingerprints WHERE project_id = $1`,
  ),
  asRecords(
    "audit",
    `SELECT id, ${isoText("at")} AS at, agent, machine, token, action, subject FROM audit WHERE project_id = $1`,
  ),
  asRecords(
    "evidence",
    `SELECT namespace, document_id AS id, section, returned, relevant, irrelevant, used, doubts
     FROM library_counts AS counts WHERE $1 = '${GLOBAL_SCOPE}' AND NOT EXISTS (
       SELECT FROM library_documents AS document JOIN library_shelves AS shelf ON shelf.id = shelf_id
       WHERE (shelf.namespace, document.id, visibility) = (counts.namespace, counts.document_id, 'private')
     )`,
  ),
  asRecords("case", `SELECT ${CASE_COLUMNS} FROM cases WHERE project_id = $1`),
  asRecords("package", "SELECT name, status, entries FROM packages WHERE project_id = $1"),
  asRecords("events", OTHER_EVENTS),
];

/** A plan refers to its tasks, so it comes after them. */
const TASK_SECTIONS = [asRecords("task", `${STORED_TASKS} ORDER BY number`), asRecords("plan", STORED_PLANS)];

/** Passes everything, or one project, to `take` a page at a time, all from one snapshot of the database. */
export const dumpCall = defineCall({
  name: "dump",
  needs: "read",
  // Tasks come only if they are asked for, since an older client would write a file that it cannot read.
  input: z.object({ projectId: z.optional(field.name), withTasks: z.optional(z.boolean()) }),
  projects: ({ projectId }) => (projectId ? [projectId] : "all"),
  restrictRequest(request, token) {
    if (!request.projectId) token.requireAdminOfAll();
    return request;
  },
  run({ db }, { projectId, withTasks }, take: TakePage): Promise<void> {
    return db.transaction(async (transaction) => {
      if (projectId === undefined) {
        await take([{ kind: "retention", days: await retentionDays(transaction) }]);
        await dumpScope(transaction, GLOBAL_SCOPE, SECTIONS, take);
      }
      for (const project of await listProjects(transaction)) {
        if (project.id !== (projectId ?? project.id)) continue;
        await take([project]);
        await dumpScope(
          transaction,
          project.id,
          withTasks ? [...SECTIONS, ...TASK_SECTIONS] : SECTIONS,
          take,
        );
      }
    }, "snapshot");
  },
});

async function dumpScope(
  transaction: Transaction,
  scopeId: string,
  sections: readonly string[],
  take: TakePage,
): Promise<void> {
  for (const section of sections) {
    await transaction.query(`DECLARE records NO SCROLL CURSOR FOR ${section}`, [scopeId]);
    for (;;) {
      const rows = await transaction.query<{ record: BackupRecord }>(
        `FETCH ${BACKUP.recordsPerPage} FROM records`,
      );
      if (rows.length === 0) break;
      await take(rows.map(({ record }) => record));
    }
    await transaction.query("CLOSE records");
  }
}
