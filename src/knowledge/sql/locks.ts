// Always in this order: the names, a project, the global scope. That rules out a deadlock.
import { queryRow, type Transaction } from "../drivers/database.ts";

/** Names change rarely, so one lock for all of them is enough. */
export async function lockNames(transaction: Transaction): Promise<void> {
  await transaction.query("SELECT pg_advisory_xact_lock(hashtext('waysign project names'))");
}

/** One writer per project at a time, who may then take its rows in any order. Returns the project's present id. */
export async function lockProject(transaction: Transaction, id: string): Promise<string> {
  const { mergedInto } = await queryRow<{ mergedInto: string | null }>(
    transaction,
    `SELECT merged_into AS "mergedInto" FROM projects WHERE id = $1 FOR NO KEY UPDATE`,
    [id],
  );
  return mergedInto ? lockProject(transaction, mergedInto) : id;
}
