import type { Transaction } from "../drivers/database.ts";

interface LedgerEvent {
  id: string;
  kind: string;
  format: number;
  payload?: unknown;
}

/**
 * Records the events in the ledger, and returns only those whose ids were new. Callers apply just those, so
 * an event counts once however often it is sent.
 */
export async function addToLedger<Event extends LedgerEvent>(
  transaction: Transaction,
  projectId: string,
  events: readonly Event[],
  { keepsPayloads = true } = {},
): Promise<Event[]> {
  if (events.length === 0) return [];
  const rows = keepsPayloads ? events : events.map(({ id, kind, format }) => ({ id, kind, format }));
  const inserted = await transaction.query<{ id: string }>(
    `INSERT INTO events (project_id, id, kind, format, payload)
     SELECT $1, id, kind, format, payload
     FROM jsonb_to_recordset($2::text::jsonb) AS batch (id text, kind text, format integer, payload jsonb)
     ON CONFLICT DO NOTHING RETURNING id`,
    [projectId, JSON.stringify(rows)],
  );
  const unapplied = new Set(inserted.map(({ id }) => id));
  return events.filter(({ id }) => unapplied.delete(id));
}
