// To prevent deadlocks, always take locks in this order: the project names, a project, the global scope, the project's
// list of tasks.
import { queryRow, type Transaction } from "../drivers/database.ts";

/** Project names change rarely, so one lock for all of them is enough. */
export async function lockNames(transaction: Transaction): Promise<void> {
  await transaction.query("SELECT pg_advisory_xact_lock(hashtext('waysign project names'))");
}

/**
 * Makes this transaction the project's only writer, so it may then lock rows in any order. If the project was
 * merged into another, that one is locked too, and its id is returned.
 */
export async function lockProject(transaction: Transaction, id: string): Promise<string> {
  const { mergedInto } = await queryRow<{ mergedInto: string | null }>(
    transaction,
    `SELECT merged_into AS "mergedInto" FROM projects WHERE id = $1 FOR NO KEY UPDATE`,
    [id],
  );
  return mergedInto ? lockProject(transaction, mergedInto) : id;
}
