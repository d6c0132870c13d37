import type { Board } from "./board.ts";
import { openSqlite, type Sqlite } from "./sqlite.ts";

/** Takes in what can still be read of a damaged board's outbox, as unsent. Returns how many events that is. */
export function salvageOutbox(board: Board, damagedFile: string): number {
  const insert = `INSERT OR IGNORE INTO outbox (event_id, kind, format, payload, queued_at)
    SELECT :event_id, :kind, :format, :payload, :queued_at WHERE json_valid(:payload)`;
  return board.write(() => {
    let saved = 0;
    for (const row of readableRows(damagedFile)) saved += board.run(insert, row);
    return saved;
  });
}

/** From both ends towards the damage. */
function readableRows(file: string): unknown[] {
  const rows = new Map<number, unknown>();
  for (const direction of ["ASC", "DESC"]) {
    let sqlite: Sqlite | undefined;
    try {
      sqlite = openSqlite(file, { readonly: true });
      const query = sqlite.prepare<[], { position: number }>(
        `SELECT * FROM outbox ORDER BY position ${direction}`,
      );
      for (const row of query.iterate()) rows.set(row.position, row);
      break;
    } catch {
      // What was read up to here is kept.
    } finally {
      sqlite?.close();
    }
  }
  return [...rows].sort(([first], [second]) => first - second).map(([, row]) => row);
}
