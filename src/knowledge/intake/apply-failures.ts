// Applies "failure" events, each of which is one occurrence.
import type { Failure } from "../../fingerprint/types.ts";
import type { Transaction } from "../drivers/database.ts";
import type { FailurePayload } from "../model/events.ts";
import type { StoredSource } from "../model/fixes.ts";
import { reindex } from "../search/entries.ts";

type TimedOccurrence = Pick<FailurePayload, "at" | "sighting">;

interface Tally {
  failure: Failure;
  count: number;
  first: string;
  last: string;
}

interface FailureRow {
  id: number;
  fingerprint: string;
}

interface FailureEvent {
  id: string;
  payload: FailurePayload & StoredSource;
}

/**
 * Stores a batch of occurrences, in a few statements whatever its size. Returns how many failures were new.
 */
export async function applyFailures(
  transaction: Transaction,
  projectId: string,
  events: FailureEvent[],
): Promise<number> {
  if (events.length === 0) return 0;
  const payloads = events.map(({ payload }) => payload);
  const { ids, added } = await upsertFailures(transaction, projectId, payloads, 1);
  const rows = events.map(
    ({
      id,
      payload: { at, agent, token, host, machine, machineId, branch, sighting: occurrence, lookup },
    }) => ({
      failure_id: ids.get(occurrence.failure.fingerprint),
      event_id: id,
      at,
      agent,
      token,
      host,
      machine,
      machine_id: machineId,
      is_sample: true,
      branch,
      command: occurrence.command,
      exit_code: occurrence.exitCode,
      platform: occurrence.platform,
      versions: occurrence.versions,
      was_hit: lookup?.wasHit,
      recall_ms: lookup?.ms,
    }),
  );
  await transaction.query(
    "INSERT INTO occurrences SELECT * FROM jsonb_populate_recordset(NULL::occurrences, $1::text::jsonb)",
    [JSON.stringify(rows)],
  );
  return added;
}

/**
 * Creates failures without counting an occurrence. A fix may arrive without its failure, as after a restore.
 */
export async function ensureFailures(
  transaction: Transaction,
  projectId: string,
  payloads: TimedOccurrence[],
): Promise<void> {
  if (payloads.length > 0) await upsertFailures(transaction, projectId, payloads, 0);
}

/**
 * Counts the occurrences of known failures and inserts the new ones, so a failure keeps the text of its first
 * occurrence. Returns the row id of each fingerprint. The caller holds the project's lock, so nobody can add
 * a failure between the two statements.
 */
async function upsertFailures(
  transaction: Transaction,
  projectId: string,
  payloads: TimedOccurrence[],
  occurrencesEach: number,
): Promise<{ ids: Map<string, number>; added: number }> {
  const tallies = talliesOf(payloads, occurrencesEach);
  const known = await countRepeats(transaction, projectId, tallies);
  const ids = new Map(known.map(({ id, fingerprint }) => [fingerprint, id]));
  const unknown = tallies.filter(({ failure }) => !ids.has(failure.fingerprint));
  for (const { id, fingerprint } of await insertFailures(transaction, projectId, unknown))
    ids.set(fingerprint, id);
  return { ids, added: unknown.length };
}

/**
 * Updates the counts of the failures that are already stored, and returns those. It sends no texts, because
 * most events in a batch are repeats. `LIMIT 1` makes the planner look each one up. It would otherwise read all of the
 * project's failures for every batch, as long as its statistics lag behind a growing table.
 */
function countRepeats(transaction: Transaction, projectId: string, tallies: Tally[]): Promise<FailureRow[]> {
  const rows = tallies.map(({ failure: { fingerprint }, count, first, last }) => ({
    fingerprint,
    count,
    first,
    last,
  }));
  return transaction.query(
    `UPDATE failures SET
       occurrences = occurrences + count,
       first_seen = least(first_seen, first),
       last_seen = greatest(last_seen, CASE WHEN count > 0 THEN last END)
     FROM jsonb_to_recordset($2::text::jsonb) AS batch (fingerprint text, count bigint, first timestamptz, last timestamptz),
       LATERAL (SELECT id FROM failures WHERE project_id = $1 AND fingerprint = batch.fingerprint LIMIT 1) AS stored
     WHERE failures.id = stored.id
     RETURNING failures.id, failures.fingerprint`,
    [projectId, JSON.stringify(rows)],
  );
}

async function insertFailures(
  transaction: Transaction,
  projectId: string,
  tallies: Tally[],
): Promise<FailureRow[]> {
  if (tallies.length === 0) return [];
  const rows = tallies.map(({ failure, ...counts }) => ({ ...failure, ...counts }));
  const stored = await transaction.query<FailureRow>(
    `INSERT INTO failures (project_id, fingerprint, rules_version, category, tool, code, headline, signature,
       excerpt, transient, causes, occurrences, first_seen, last_seen)
     SELECT $1, fingerprint, "rulesVersion", category, tool, code, headline, signature,
       excerpt, transient, coalesce(causes, '[]'), count, first, last
     FROM jsonb_to_recordset($2::text::jsonb) AS batch (fingerprint text, "rulesVersion" integer, category text,
       tool text, code text, headline text, signature text, excerpt text, transient boolean, causes jsonb,
       count bigint, first timestamptz, last timestamptz)
     ORDER BY fingerprint
     RETURNING id, fingerprint`,
    [projectId, JSON.stringify(rows)],
  );
  await reindex(
    transaction,
    projectId,
    stored.map(({ fingerprint }) => fingerprint),
  );
  return stored;
}

function talliesOf(payloads: readonly TimedOccurrence[], occurrencesEach: number): Tally[] {
  const tallies = new Map<string, Tally>();
  const inOrder = payloads
    .map(({ at, sighting: { failure } }) => ({ at, atMs: Date.parse(at), failure }))
    .sort((a, b) => a.atMs - b.atMs);
  for (const { at, failure } of inOrder) {
    const tally = tallies.get(failure.fingerprint) ?? { failure, count: 0, first: at, last: at };
    tally.count += occurrencesEach;
    tally.last = at;
    tallies.set(failure.fingerprint, tally);
  }
  return [...tallies.values()];
}
