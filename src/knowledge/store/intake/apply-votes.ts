// What agents and people say of a version.
import type { Transaction } from "../../drivers/database.ts";
import type { OutcomePayload, ReviewPayload } from "../../events.ts";
import type { Sender } from "../../upkeep.ts";
import { audit } from "../audit.ts";
import { endQuiet, markChanged, requireOwn, UnacceptableEvent } from "./apply-fixes.ts";
import { addVotes } from "./outcomes.ts";

export async function applyReview(
  transaction: Transaction,
  projectId: string,
  { fixId, versionId, verdict, agent, isCopy = false }: ReviewPayload,
  sender: Sender,
): Promise<void> {
  if (sender.isRestricted) throw new UnacceptableEvent(`a verdict on fix ${fixId} needs an admin token`);
  await requireOwn(transaction, projectId, fixId, sender);
  await markChanged(transaction, projectId, fixId);
  const number = await versionNumber(transaction, fixId, versionId);
  const sql = "UPDATE fix_versions SET verdict = $2 WHERE id = $1 AND (verdict IS NULL OR NOT $3)";
  await transaction.query(sql, [versionId, verdict, isCopy]);
  if (!isCopy)
    await audit(transaction, projectId, { ...sender, agent }, verdict, `fix ${fixId}, version ${number}`);
}

export async function applyOutcome(
  transaction: Transaction,
  projectId: string,
  { fixId, versionId, ...vote }: OutcomePayload,
): Promise<void> {
  await markChanged(transaction, projectId, fixId);
  await versionNumber(transaction, fixId, versionId);
  await addVotes(transaction, versionId, [vote], { replaces: "always" });
  if (vote.outcome === "success") await endQuiet(transaction, fixId);
}

async function versionNumber(transaction: Transaction, fixId: string, versionId: string): Promise<number> {
  const sql = "SELECT number FROM fix_versions WHERE id = $1 AND fix_id = $2";
  const [version] = await transaction.query<{ number: number }>(sql, [versionId, fixId]);
  if (!version) throw new UnacceptableEvent(`fix ${fixId} has no such version`);
  return version.number;
}
