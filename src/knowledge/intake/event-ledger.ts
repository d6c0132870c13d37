import type { Transaction } from "../drivers/database.ts";

interface LedgerEvent {
  id: string;
  kind: string;
  format: number;
  payload?: unknown;
}

/** Enters the events, and returns those whose ids were new. That is what makes each count once. */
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
