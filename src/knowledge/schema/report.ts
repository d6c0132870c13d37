import type { SchemaRefusal, SchemaStatus } from "../../../migrations/ledger.ts";

export interface SchemaReport {
  version: number;
  knownVersion: number;
  pending: string[];
  refusal?: SchemaRefusal;
}

export function schemaReport(status: SchemaStatus): SchemaReport {
  return { ...status, pending: status.pending.map(({ name }) => name) };
}
