// Counts how often each private section was returned, judged or used. The counts are keyed by the section's
// name, so they survive a rebuild of the index. The column `doubts` holds the number of negative verdicts in
// a row.
import type { Sqlite } from "../../../../coord/sqlite/sqlite.ts";
import type { EvidenceKey, SectionCounts, SectionUse } from "../../../knowledge/library/types.ts";

export function countUses(db: Sqlite, keys: readonly EvidenceKey[], use: SectionUse): void {
  const counts = { returned: 0, relevant: 0, irrelevant: 0, used: 0, doubts: Number(use === "irrelevant") };
  addCounts(
    db,
    keys.map((key) => ({ ...key, ...counts, [use]: 1 })),
  );
}

export function addCounts(db: Sqlite, all: readonly SectionCounts[]): void {
  const add = db.prepare(
    `INSERT INTO counts VALUES (:namespace, :id, :section, :returned, :relevant, :irrelevant, :used, :doubts)
     ON CONFLICT DO UPDATE SET
       returned = returned + excluded.returned, relevant = relevant + excluded.relevant,
       irrelevant = irrelevant + excluded.irrelevant, used = used + excluded.used,
       doubts = excluded.doubts + iif(excluded.relevant > 0, 0, doubts)`,
  );
  for (const counts of all) add.run(counts);
}
