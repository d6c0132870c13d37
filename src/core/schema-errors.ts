import type { SchemaRefusal } from "../../migrations/ledger.ts";
import { WaysignError } from "./errors.ts";

/**
 * The error for a board or knowledge base that this waysign must not migrate. `store` names it at the start
 * of a sentence, as in "The board in /repo/.git/waysign".
 */
export function schemaError(store: string, refusal: SchemaRefusal): WaysignError {
  if (refusal.kind === "newer") {
    const { version, knownVersion } = refusal;
    return new WaysignError("schema_newer", {
      message: `${store} has schema version ${version}, newer than the ${knownVersion} that this waysign knows.`,
      next: "Upgrade waysign on this machine. Nothing was changed.",
    });
  }
  return new WaysignError("schema_altered", {
    message: `${store} has an altered schema: its checksum of migration ${refusal.name} is not this waysign's.`,
    next: "Use the waysign build that made it, or install waysign again if its files were edited. Nothing was changed.",
  });
}
