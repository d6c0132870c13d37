// Applies what is said about a version of a fix: a person's verdict, or an agent's vote.

import { audit } from "../audit-log.ts";
import type { Transaction } from "../drivers/database.ts";
import { CURRENT_VERSION_ID } from "../fixes/current-version.ts";
import type { Sender } from "../model/access.ts";
import type { OutcomePayload, ReviewPayload } from "../model/events.ts";
import { requireOwn } from "./apply-fixes.ts";
import { endQuiet, markChanged, reindexFixes } from "./store-fixes.ts";
import { UnacceptableEvent } from "./unacceptable-event.ts";
import { addVotes, castBy } from "./votes.ts";

export async function applyReview(
  transaction: Transaction,
  projectId: string,
  { fixId, versionId, verdict, agent, isCopy = false }: ReviewPayload,
  sender: Sender,
): Promise<void> {
  if (sender.isRestricted) throw new UnacceptableEvent(`a verdict on fix ${fixId} needs an admin token`);
  await requireOwn(transaction, projectId, fixId, sender);
  await markChanged(transaction, projectId, [fixId]);
  const number = await versionNumber(transaction, fixId, versionId);
  await transaction.query(
    `UPDATE fix_versions AS judged SET verdict = $2,
       is_declined = $2 = 'rejected' AND judged.number > (SELECT number FROM fix_versions WHERE id = ${CURRENT_VERSION_ID})
     FROM fixes WHERE fixes.id = judged.fix_id AND judged.id = $1 AND (judged.verdict IS NULL OR NOT $3)`,
    [versionId, verdict, isCopy],
  );
  // The verdict may have made another version the current one.
  await reindexFixes(transaction, projectId, [fixId]);
  if (!isCopy)
    await audit(transaction, projectId, { ...sender, agent }, verdict, `fix ${fixId}, version ${number}`);
}

export async function applyOutcome(
  transaction: Transaction,
  projectId: string,
  { fixId, versionId, ...vote }: OutcomePayload,
  sender: Sender,
): Promise<void> {
  await markChanged(transaction, projectId, [fixId]);
  await versionNumber(transaction, fixId, versionId);
  await addVotes(transaction, versionId, [castBy(sender, vote)], { replaces: "always", sender });
  if (vote.outcome === "success") await endQuiet(transaction, fixId);
}

async function versionNumber(transaction: Transaction, fixId: string, versionId: string): Promise<number> {
  const sql = "SELECT number FROM fix_versions WHERE id = $1 AND fix_id = $2";
  const [version] = await transaction.query<{ number: number }>(sql, [versionId, fixId]);
  if (!version) throw new UnacceptableEvent(`fix ${fixId} has no such version`);
  return version.number;
}
