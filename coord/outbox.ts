// A log of events on their way to the knowledge base. What is in them is not the board's concern.
import type { Board } from "./board.ts";

export interface OutboxEvent {
  id: string;
  kind: string;
  format: number;
  payload: unknown;
}

export interface QueuedEvent extends OutboxEvent {
  position: number;
}

export interface OutboxCounts {
  pending: number;
  /** Events that the knowledge base can never accept. */
  setAside: number;
  oldestPendingAtMs: number | null;
}

/** Sent events stay this long, so that a knowledge base restored from a backup can have them again. */
const SENT_KEPT_MS = 7 * 24 * 60 * 60_000;
const PAGE_EVENTS = 1000;

function select(board: Board, clause: string, ...parameters: unknown[]): QueuedEvent[] {
  const rows = board.all<QueuedEvent & { payload: string }>(
    `SELECT position, event_id AS id, kind, format, payload FROM outbox ${clause}`,
    ...parameters,
  );
  return rows.map((row) => ({ ...row, payload: JSON.parse(row.payload) }));
}

/** Returns false, and adds nothing, for an id that is already there. */
export function enqueue(board: Board, event: OutboxEvent): boolean {
  return board.write(({ wallMs }) => {
    // Not ON CONFLICT, which would use up a position.
    if (isQueued(board, event.id)) return false;
    board.run(
      "INSERT INTO outbox (event_id, kind, format, payload, queued_at) VALUES (?, ?, ?, ?, ?)",
      event.id,
      event.kind,
      event.format,
      JSON.stringify(event.payload),
      wallMs,
    );
    return true;
  });
}

export function unsentEvents(board: Board, range: { upTo: number; limit: number }): QueuedEvent[] {
  return select(board, "WHERE sent_at IS NULL AND position <= :upTo ORDER BY position LIMIT :limit", range);
}

export function eventsAfter(board: Board, position: number, kinds: readonly string[]): QueuedEvent[] {
  const clause =
    "WHERE kind IN (SELECT value FROM json_each(?)) AND position > ? AND refusal IS NULL AND payload IS NOT NULL";
  return select(board, `${clause} ORDER BY position`, JSON.stringify(kinds), position);
}

/** Newest first. */
export function latestEvents(board: Board, kind: string, limit: number): QueuedEvent[] {
  return select(board, "WHERE kind = ? AND payload IS NOT NULL ORDER BY position DESC LIMIT ?", kind, limit);
}

export function eventAt(board: Board, position: number): QueuedEvent | undefined {
  return select(board, "WHERE position = ?", position)[0];
}

export function lastPosition(board: Board): number {
  return board.number("SELECT seq FROM sqlite_sequence WHERE name = 'outbox'");
}

export function markSent(
  board: Board,
  upTo: number,
  refusals: readonly { id: string; reason: string }[],
): void {
  board.write(({ wallMs }) => {
    board.run("UPDATE outbox SET sent_at = ? WHERE sent_at IS NULL AND position <= ?", wallMs, upTo);
    for (const { id, reason } of refusals) {
      board.run("UPDATE outbox SET refusal = ? WHERE event_id = ?", board.surroundings.redact(reason), id);
    }
    board.run("DELETE FROM outbox WHERE sent_at < ? AND refusal IS NULL", wallMs - SENT_KEPT_MS);
  });
}

export function markAllUnsent(board: Board): void {
  board.run(
    "UPDATE outbox SET sent_at = NULL, refusal = NULL WHERE sent_at IS NOT NULL AND payload IS NOT NULL",
  );
}

/** Oldest first. An erased event is never sent, and its id is still known. */
export function eraseEvents(
  board: Board,
  queuedUntilMs: number,
  isMeant: (event: QueuedEvent) => boolean,
): void {
  const clause = "WHERE position > ? AND queued_at <= ? AND payload IS NOT NULL ORDER BY position LIMIT ?";
  const erase =
    "UPDATE outbox SET payload = NULL, refusal = NULL, sent_at = coalesce(sent_at, ?) WHERE position = ?";
  board.write(({ wallMs }) => {
    for (let after: number | undefined = 0; after !== undefined; ) {
      const page = select(board, clause, after, queuedUntilMs, PAGE_EVENTS);
      for (const { position } of page.filter(isMeant)) board.run(erase, wallMs, position);
      after = page.at(-1)?.position;
    }
  });
}

/** Sent ones past their time, and those that were set aside before `setAsideMs`. */
export function pruneOutbox(board: Board, nowMs: number, setAsideMs: number): number {
  const sql = "DELETE FROM outbox WHERE sent_at < iif(refusal IS NULL, ?, ?)";
  return board.run(sql, nowMs - SENT_KEPT_MS, setAsideMs);
}

export function isQueued(board: Board, id: string): boolean {
  return board.get("SELECT 1 FROM outbox WHERE event_id = ?", id) !== undefined;
}

export function hasUnsent(board: Board): boolean {
  return board.get("SELECT 1 FROM outbox WHERE sent_at IS NULL") !== undefined;
}

export function outboxCounts(board: Board): OutboxCounts {
  const oldest = board.get<{ atMs: number }>(
    "SELECT queued_at AS atMs FROM outbox WHERE sent_at IS NULL ORDER BY position LIMIT 1",
  );
  return {
    pending: board.number("SELECT count(*) FROM outbox WHERE sent_at IS NULL"),
    setAside: board.number("SELECT count(*) FROM outbox WHERE refusal IS NOT NULL"),
    oldestPendingAtMs: oldest?.atMs ?? null,
  };
}
