import type { ResultOf } from "../../core/operations/operation.ts";
import { lines, sections, wrap } from "../../core/terminal/layout.ts";
import type { dbStatus, StoreView } from "./db.ts";

function renderStore(title: string, store: StoreView & { applied?: string[] }): string {
  const { engine, location, version, latest, pending, applied = [] } = store;
  return lines(
    `${title}: ${engine}, schema version ${version}${version === latest ? ", up to date" : ` (this waysign has ${latest})`}`,
    wrap(location, "  "),
    pending.length > 0 && wrap(`Pending: ${pending.join(", ")}`, "  "),
    applied.length > 0 && wrap(`Applied now: ${applied.join(", ")}`, "  "),
  );
}

export function renderStores({ board, knowledge }: ResultOf<typeof dbStatus>): string {
  return sections(renderStore("Board", board), renderStore("Knowledge base", knowledge));
}
