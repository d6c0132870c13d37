// The steps of storing fixes, for events and for a restore. Each takes a few statements for any number of fixes,
// of which no two may be the same.
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import type { Transaction } from "../drivers/database.ts";
import type { FixPayload } from "../model/events.ts";
import { fingerprintsOf } from "../model/failures.ts";
import type { StoredSource } from "../model/fixes.ts";
import { reindex } from "../search/entries.ts";
import { ensureFailures } from "./apply-failures.ts";
import { UnacceptableEvent } from "./unacceptable-event.ts";

type NewFix = Pick<FixPayload, "fixId" | "at" | "sighting" | "authorId" | "change" | "quietUntil">;
type NewVersion = StoredSource & Pick<FixPayload, "fixId" | "versionId" | "parentId" | "text" | "origin">;

async function idsFrom(transaction: Transaction, sql: string, parameters: unknown[]): Promise<Set<string>> {
  return new Set((await transaction.query<{ id: string }>(sql, parameters)).map(({ id }) => id));
}

/** Creates the fixes' rows, without any version. Returns the ids of those that did not exist yet. */
export async function createFixes(
  transaction: Transaction,
  projectId: string,
  fixes: readonly NewFix[],
): Promise<Set<string>> {
  const created = await idsFrom(
    transaction,
    `INSERT INTO fixes (id, project_id, scope_id, fingerprint, sighting, author_id, change, quiet_until)
     SELECT "fixId", $1, $1, sighting #>> '{failure,fingerprint}', sighting, "authorId", change, "quietUntil"
     FROM jsonb_to_recordset($2::text::jsonb)
       AS given ("fixId" text, sighting jsonb, "authorId" text, change jsonb, "quietUntil" timestamptz)
     ON CONFLICT DO NOTHING RETURNING id`,
    [projectId, JSON.stringify(fixes)],
  );
  await ensureFailures(
    transaction,
    projectId,
    fixes.filter(({ fixId }) => created.has(fixId)),
  );
  return created;
}

/** Makes the project's fixes global. Returns the ids of those that were not yet. */
export async function promote(
  transaction: Transaction,
  projectId: string,
  fixIds: readonly string[],
): Promise<Set<string>> {
  if (fixIds.length === 0) return new Set();
  const sql = "UPDATE fixes SET scope_id = $3 WHERE id = ANY($1) AND scope_id = $2 RETURNING id";
  return idsFrom(transaction, sql, [fixIds, projectId, GLOBAL_SCOPE]);
}

/** Adds each version as its fix's latest, unless it exists already. Returns the ids of the fixes that got one. */
export function addVersions(transaction: Transaction, versions: readonly NewVersion[]): Promise<Set<string>> {
  return idsFrom(
    transaction,
    `INSERT INTO fix_versions (id, fix_id, number, parent_id, text, origin, agent, host, machine, branch, created_at, token)
     SELECT "versionId", "fixId", (SELECT coalesce(max(number), 0) + 1 FROM fix_versions WHERE fix_id = "fixId"),
       "parentId", text, origin, agent, host, machine, branch, at, token
     FROM jsonb_to_recordset($1::text::jsonb) AS given ("versionId" text, "fixId" text, "parentId" text, text text,
       origin text, agent text, host text, machine text, branch text, at timestamptz, token text)
     ON CONFLICT (id) DO NOTHING RETURNING fix_id AS id`,
    [JSON.stringify(versions)],
  );
}

/** Updates the search entries for the fixes' failures. Returns the ids of those fixes that are global. */
export async function reindexFixes(
  transaction: Transaction,
  projectId: string,
  fixIds: readonly string[],
): Promise<Set<string>> {
  const fixes = await transaction.query<{ id: string; fingerprint: string; isGlobal: boolean }>(
    `SELECT id, fingerprint, scope_id = $2 AS "isGlobal" FROM fixes WHERE id = ANY($1)`,
    [fixIds, GLOBAL_SCOPE],
  );
  const global = fixes.filter(({ isGlobal }) => isGlobal);
  await reindex(transaction, projectId, fingerprintsOf(fixes));
  await reindex(transaction, GLOBAL_SCOPE, fingerprintsOf(global));
  return new Set(global.map(({ id }) => id));
}

export async function endQuiet(transaction: Transaction, fixId: string): Promise<void> {
  await transaction.query("UPDATE fixes SET quiet_until = NULL WHERE id = $1", [fixId]);
}

/**
 * Gives each fix a new change number of its own, so that boards pull it again. It is called even for an event
 * that changes nothing, so that the sender's board gets the fix's true state.
 */
export async function markChanged(
  transaction: Transaction,
  projectId: string,
  fixIds: readonly string[],
): Promise<void> {
  if (fixIds.length === 0) return;
  const changed = await idsFrom(
    transaction,
    `WITH given AS (
       SELECT id, scope_id, row_number() OVER (PARTITION BY scope_id ORDER BY array_position($1, id) DESC) - 1 AS later
       FROM fixes WHERE id = ANY($1::text[]) AND scope_id IN ($2, $3)
     ), counters AS (
       UPDATE projects SET change_number = change_number + (SELECT count(*) FROM given WHERE scope_id = projects.id)
       WHERE id IN (SELECT scope_id FROM given) RETURNING id, change_number
     )
     UPDATE fixes SET change_number = counters.change_number - later
     FROM given JOIN counters ON counters.id = given.scope_id WHERE fixes.id = given.id RETURNING fixes.id`,
    [fixIds, projectId, GLOBAL_SCOPE],
  );
  const unknown = fixIds.find((id) => !changed.has(id));
  if (unknown) throw new UnacceptableEvent(`fix ${unknown} is not known in this project`);
}
