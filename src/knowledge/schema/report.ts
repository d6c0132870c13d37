import type { SchemaStatus } from "../../../migrations/ledger.ts";
import type { SchemaReport } from "../knowledge.ts";

export function schemaReport(status: SchemaStatus): SchemaReport {
  return { ...status, pending: status.pending.map(({ name }) => name) };
}
