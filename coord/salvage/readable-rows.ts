// Reads the rows that are still readable in one table of a damaged database, for `salvageBoard`.
import type { Sqlite } from "../sqlite/sqlite.ts";

export type Row = Record<string, unknown>;

/**
 * To get past a damaged page, the reader probes ever higher rowids. The gap grows by this factor each time.
 */
const PROBE_GROWTH = 1.05;

/**
 * Returns the readable rows, in rowid order if the table has rowids. `keys` are the primary key's columns for
 * a WITHOUT ROWID table, and empty otherwise. `isWhole` is false if a part could not be read.
 */
export function readableRows(
  sqlite: Sqlite,
  table: string,
  keys: readonly string[],
): { rows: Row[]; isWhole: boolean } {
  const hasRowid = keys.length === 0;
  const found = new Map<unknown, Row>();
  let lastRowid = 0;

  /** Collects a query's rows until it hits damage. Returns whether it reached the end. */
  function read(clause: string): boolean {
    try {
      const sql = `SELECT *${hasRowid ? ", rowid AS rowid" : ""} FROM "${table}" NOT INDEXED ${clause}`;
      for (const row of sqlite.prepare<[], Row>(sql).iterate()) {
        found.set(hasRowid ? row.rowid : JSON.stringify(keys.map((key) => row[key])), row);
        if (hasRowid) lastRowid = Math.max(lastRowid, Number(row.rowid));
      }
      return true;
    } catch {
      return false;
    }
  }

  if (!hasRowid) {
    const isWhole = read(`ORDER BY ${keys.join(", ")}`);
    // There are no rowids to probe, so read backwards from the other end as far as the damage.
    if (!isWhole) read(`ORDER BY ${keys.map((key) => `${key} DESC`).join(", ")}`);
    return { rows: [...found.values()], isWhole };
  }

  const isWhole = read("ORDER BY rowid");
  for (let [gap, isAtEnd] = [1, isWhole]; !isAtEnd && gap < Number.MAX_SAFE_INTEGER; ) {
    const [before, probe] = [lastRowid, lastRowid + gap];
    isAtEnd = read(`WHERE rowid > ${probe} ORDER BY rowid`);
    // The probe may have jumped over readable rows, so read backwards from it too.
    read(`WHERE rowid <= ${probe} AND rowid > ${before} ORDER BY rowid DESC`);
    gap = lastRowid > before ? 1 : Math.ceil(gap * PROBE_GROWTH);
  }
  return { rows: [...found.values()].sort((a, b) => Number(a.rowid) - Number(b.rowid)), isWhole };
}
