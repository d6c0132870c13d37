import { distinctRuns } from "../../core/batches.ts";
import { groupedBy } from "../../core/groups.ts";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import type { Transaction } from "../drivers/database.ts";
import {
  addVersions,
  createFixes,
  endQuiet,
  markChanged,
  promote,
  reindexFixes,
} from "../intake/store-fixes.ts";
import { addVotes, castBy, type Vote } from "../intake/votes.ts";
import type { Sender } from "../model/access.ts";
import type { RecordOf } from "../model/backup-records.ts";
import { attributeTo } from "./attribution.ts";

/**
 * Merges a backup's fixes, with their versions and votes, and returns how many are new here. A sender without
 * admin access cannot make a fix global. The only verdict that it can import is the rejection of a version that
 * it adds itself, and that never withdraws a version that was here before.
 */
export async function restoreFixes(
  transaction: Transaction,
  projectId: string,
  fixes: readonly RecordOf<"fix">[],
  sender: Sender,
): Promise<number> {
  let added = 0;
  for (const run of distinctRuns(fixes, ({ fixId }) => fixId)) {
    const created = await createFixes(
      transaction,
      projectId,
      run.map(({ versions, ...fix }) => ({ ...fix, at: versions[0].at })),
    );
    const stored = await transaction.query<{ id: string; fixId: string }>(
      `SELECT fix_versions.id, fix_id AS "fixId" FROM fixes JOIN fix_versions ON fix_id = fixes.id
       WHERE fixes.id = ANY($1) AND project_id = $2 AND NOT ($3 AND scope_id = $4) ORDER BY number`,
      [run.map(({ fixId }) => fixId), projectId, sender.isRestricted ?? false, GLOBAL_SCOPE],
    );
    const versionsOf = groupedBy(stored, ({ fixId }) => fixId);
    const changed: string[] = [];
    for (const fix of run) {
      const ours = versionsOf.get(fix.fixId)?.map(({ id }) => id) ?? [];
      const isInReach = created.has(fix.fixId) || ours.length > 0;
      if (isInReach && (await mergeFix(transaction, projectId, fix, ours, sender))) changed.push(fix.fixId);
    }
    await markChanged(transaction, projectId, changed);
    await reindexFixes(transaction, projectId, changed);
    added += changed.filter((id) => created.has(id)).length;
  }
  return added;
}

/** `ours` has the ids of the versions that are stored, oldest first. Returns whether anything has changed. */
async function mergeFix(
  transaction: Transaction,
  projectId: string,
  { fixId, versions, global, quietUntil }: RecordOf<"fix">,
  ours: readonly string[],
  sender: Sender,
): Promise<boolean> {
  const { isRestricted = false } = sender;
  const isNew = ours.length === 0;
  let changes = (await promote(transaction, projectId, global && !isRestricted ? [fixId] : [])).size;
  for (const { verdict, isDeclined = false, votes, ...version } of versions) {
    const isAdded = !ours.includes(version.versionId);
    // A version's id is unique across all fixes, so an id that is already stored may belong to another fix.
    if (isAdded && (await addVersions(transaction, [{ ...attributeTo(version, sender), fixId }])).size === 0)
      continue;
    changes += Number(isAdded);
    if (votes.length > 0) changes += await restoreVotes(transaction, version.versionId, votes, sender);
    if (!verdict || (isRestricted && !(isAdded && verdict === "rejected"))) continue;
    const judged = await transaction.query(
      "UPDATE fix_versions SET verdict = $2, is_declined = $3 WHERE id = $1 AND verdict IS NULL RETURNING id",
      [version.versionId, verdict, isDeclined || (isRestricted && !isNew)],
    );
    changes += judged.length;
  }
  if (changes > 0 && !isNew) {
    const theirs = versions.map(({ versionId }) => versionId);
    await renumber(transaction, fixId, (isRestricted ? orderAroundOurs : mergedOrder)(ours, theirs));
    if (!quietUntil) await endQuiet(transaction, fixId);
  }
  return changes > 0;
}

/**
 * Adds a version's votes, and returns how many changed. The same history may be imported twice, once with an
 * admin's token and once with an ordinary one, which prefixes the agents' ids. Each vote must still count
 * once.
 */
async function restoreVotes(
  transaction: Transaction,
  versionId: string,
  votes: readonly Vote[],
  sender: Sender,
): Promise<number> {
  const options = { replaces: "if later", sender } as const;
  if (!sender.isRestricted) {
    await transaction.query(
      `DELETE FROM outcomes USING jsonb_to_recordset($2::text::jsonb) AS given ("agentId" text, episode text)
       WHERE version_id = $1 AND agent_id = token || ':' || "agentId" AND outcomes.episode = given.episode`,
      [versionId, JSON.stringify(votes.filter(({ token }) => !token))],
    );
    return addVotes(transaction, versionId, votes, options);
  }
  const stored = await transaction.query<Pick<Vote, "agentId" | "episode">>(
    `SELECT agent_id AS "agentId", episode FROM outcomes WHERE version_id = $1`,
    [versionId],
  );
  const keyOf = ({ agentId, episode }: (typeof stored)[number]): string => JSON.stringify([agentId, episode]);
  const known = new Set(stored.map(keyOf));
  const fresh = votes.filter((vote) => !known.has(keyOf(vote))).map((vote) => castBy(sender, vote));
  return addVotes(transaction, versionId, fresh, options);
}

/**
 * Orders the ids of the stored versions (ours) and the backup's (theirs). Our latest version stays the
 * latest, unless the backup has it too and may have continued from it.
 */
function mergedOrder(ours: readonly string[], theirs: readonly string[]): string[] {
  const onlyOurs = ours.filter((id) => !theirs.includes(id));
  return theirs.includes(ours.at(-1) ?? "") ? [...onlyOurs, ...theirs] : [...theirs, ...onlyOurs];
}

/**
 * Like `mergedOrder`, but the stored versions keep their order. Otherwise a token without admin access could
 * move an old version into the place of the approved one.
 */
function orderAroundOurs(ours: readonly string[], theirs: readonly string[]): string[] {
  const merged = mergedOrder(ours, theirs);
  const end = merged.indexOf(ours.at(-1) ?? "");
  const added = (ids: readonly string[]): string[] => ids.filter((id) => !ours.includes(id));
  return [...added(merged.slice(0, end)), ...ours, ...added(merged.slice(end))];
}

/** The numbers are negated first, because two versions of a fix may not share a number even for a moment. */
async function renumber(transaction: Transaction, fixId: string, order: readonly string[]): Promise<void> {
  await transaction.query("UPDATE fix_versions SET number = -number WHERE fix_id = $1", [fixId]);
  const sql = "UPDATE fix_versions SET number = array_position($2::text[], id) WHERE fix_id = $1";
  await transaction.query(sql, [fixId, order]);
}
