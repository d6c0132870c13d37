import type { Transaction } from "../drivers/database.ts";
import { GLOBAL_SCOPE } from "../project-names.ts";
import {
  addVersion,
  createFix,
  endQuiet,
  markChanged,
  promote,
  reindexFix,
} from "../store/intake/apply-fixes.ts";
import { addVotes } from "../store/intake/outcomes.ts";
import type { Sender } from "../upkeep.ts";
import type { RecordOf } from "./records.ts";

/** Returns whether the fix is new here. A restricted sender brings nothing global, and of verdicts only the rejection of what it adds. */
export async function absorbFix(
  transaction: Transaction,
  projectId: string,
  fix: RecordOf<"fix">,
  { isRestricted }: Sender,
): Promise<boolean> {
  const { fixId, versions } = fix;
  const isNew = await createFix(transaction, projectId, { ...fix, at: versions[0].at });
  const ours = await transaction.query<{ id: string }>(
    `SELECT fix_versions.id FROM fixes JOIN fix_versions ON fix_id = fixes.id
     WHERE fixes.id = $1 AND project_id = $2 AND NOT ($3 AND scope_id = $4) ORDER BY number`,
    [fixId, projectId, isRestricted === true, GLOBAL_SCOPE],
  );
  const isOutOfReach = !isNew && ours.length === 0;
  if (isOutOfReach) return false;

  let changes = Number(fix.global && !isRestricted && (await promote(transaction, projectId, fixId)));
  for (const { verdict, votes, ...version } of versions) {
    const isAdded = await addVersion(transaction, { ...version, fixId });
    // Versions have ids of their own, and one of these may be another fix's.
    if (!isAdded && !ours.some(({ id }) => id === version.versionId)) continue;
    changes += Number(isAdded);
    if (votes.length > 0)
      changes += await addVotes(transaction, version.versionId, votes, { replaces: "if later" });
    if (!verdict || (isRestricted && !(isAdded && verdict === "rejected"))) continue;
    const judge = "UPDATE fix_versions SET verdict = $2 WHERE id = $1 AND verdict IS NULL RETURNING id";
    changes += (await transaction.query(judge, [version.versionId, verdict])).length;
  }
  if (changes === 0) return false;
  if (!isNew) {
    const ids = { ours: ours.map(({ id }) => id), theirs: versions.map(({ versionId }) => versionId) };
    await renumber(transaction, fixId, mergedOrder(ids.ours, ids.theirs));
    if (!fix.quietUntil) await endQuiet(transaction, fixId);
  }
  await markChanged(transaction, projectId, fixId);
  await reindexFix(transaction, projectId, fixId);
  return isNew;
}

/** Our current version stays current, unless the backup has gone on from it. */
function mergedOrder(ours: readonly string[], theirs: readonly string[]): string[] {
  const onlyOurs = ours.filter((id) => !theirs.includes(id));
  return theirs.includes(ours.at(-1) ?? "") ? [...onlyOurs, ...theirs] : [...theirs, ...onlyOurs];
}

/** In two steps, since no two versions may share a number in between. */
async function renumber(transaction: Transaction, fixId: string, order: readonly string[]): Promise<void> {
  await transaction.query("UPDATE fix_versions SET number = -number WHERE fix_id = $1", [fixId]);
  const sql = "UPDATE fix_versions SET number = array_position($2::text[], id) WHERE fix_id = $1";
  await transaction.query(sql, [fixId, order]);
}
