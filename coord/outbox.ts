// The outbox queues events, such as failures and fixes, for the knowledge base. Recording one needs only the
// board, so it works while the knowledge base is unavailable, and sync sends them later in order. This module
// treats payloads as opaque JSON.
import type { Board } from "./board.ts";

export interface OutboxEvent {
  id: string;
  kind: string;
  /** The version of the payload's format. */
  format: number;
  payload: unknown;
}

export interface QueuedEvent extends OutboxEvent {
  /** Its place in the queue. Positions only rise, and none is used again after its event is deleted. */
  position: number;
}

export interface OutboxCounts {
  pending: number;
  /** The number of events that the knowledge base has refused for good. They are kept but not sent again. */
  setAside: number;
  oldestPendingAtMs: number | null;
}

/**
 * Sent events are kept this long, so that they can be sent again to a knowledge base restored from a backup.
 */
const SENT_KEPT_MS = 7 * 24 * 60 * 60_000;
const PAGE_EVENTS = 1000;

function select(board: Board, clause: string, ...parameters: unknown[]): QueuedEvent[] {
  const rows = board.all<QueuedEvent & { payload: string }>(
    `SELECT position, event_id AS id, kind, format, payload FROM outbox ${clause}`,
    ...parameters,
  );
  return rows.map((row) => ({ ...row, payload: JSON.parse(row.payload) }));
}

/** Adds an event to the queue. Returns false, and adds nothing, if an event with that id is already there. */
export function enqueue(board: Board, event: OutboxEvent): boolean {
  return board.write(({ wallMs }) => {
    // ON CONFLICT DO NOTHING would use up a position even when it inserts nothing.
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
  return select(board, "WHERE sent_at IS NULL AND position <= :upTo ORDER BY position LIMIT +:limit", range);
}

/** Returns the events of these kinds after `position`, sent or not, leaving out refused and erased ones. */
export function eventsAfter(board: Board, position: number, kinds: readonly string[]): QueuedEvent[] {
  const clause =
    "WHERE kind IN (SELECT value FROM json_each(?)) AND position > ? AND refusal IS NULL AND payload IS NOT NULL";
  return select(board, `${clause} ORDER BY position`, JSON.stringify(kinds), position);
}

/** Returns the latest events of one kind, sent or not, newest first. */
export function latestEvents(board: Board, kind: string, limit: number): QueuedEvent[] {
  return select(board, "WHERE kind = ? AND payload IS NOT NULL ORDER BY position DESC LIMIT +?", kind, limit);
}

export function eventAt(board: Board, position: number): QueuedEvent | undefined {
  return select(board, "WHERE position = ?", position)[0];
}

/** Returns the highest position ever given out, even if that event has been deleted. */
export function lastPosition(board: Board): number {
  return board.number("SELECT seq FROM sqlite_sequence WHERE name = 'outbox'");
}

/**
 * Marks all events up to the position `upTo` as sent, and sets aside those that the knowledge base refused.
 * It also deletes sent events that are older than `SENT_KEPT_MS`.
 */
export function markSent(
  board: Board,
  upTo: number,
  refusals: readonly { id: string; reason: string }[],
): void {
  board.write(({ wallMs }) => {
    board.run("UPDATE outbox SET sent_at = ? WHERE sent_at IS NULL AND position <= ?", wallMs, upTo);
    for (const { id, reason } of refusals) {
      board.run("UPDATE outbox SET refusal = ? WHERE event_id = ?", board.runtime.redact(reason), id);
    }
    board.run("DELETE FROM outbox WHERE sent_at < ? AND refusal IS NULL", wallMs - SENT_KEPT_MS);
  });
}

/** Queues every kept event again, for a knowledge base that may not have them. Erased events stay erased. */
export function markAllUnsent(board: Board): void {
  board.run(
    "UPDATE outbox SET sent_at = NULL, refusal = NULL WHERE sent_at IS NOT NULL AND payload IS NOT NULL",
  );
}

/**
 * Erases the payload of each event that was queued by `queuedUntilMs` and that `shouldErase` picks, going
 * from oldest to newest. An erased event is never sent. Its row stays, so that its id cannot be queued again.
 */
export function eraseEvents(
  board: Board,
  queuedUntilMs: number,
  shouldErase: (event: QueuedEvent) => boolean,
): void {
  const clause = "WHERE position > ? AND queued_at <= ? AND payload IS NOT NULL ORDER BY position LIMIT +?";
  const erase =
    "UPDATE outbox SET payload = NULL, refusal = NULL, sent_at = coalesce(sent_at, ?) WHERE position = ?";
  board.write(({ wallMs }) => {
    for (let after: number | undefined = 0; after !== undefined; ) {
      const page = select(board, clause, after, queuedUntilMs, PAGE_EVENTS);
      for (const { position } of page.filter(shouldErase)) board.run(erase, wallMs, position);
      after = page.at(-1)?.position;
    }
  });
}

/**
 * Deletes sent events older than `SENT_KEPT_MS`, and refused ones from before `setAsideMs`. Returns how many.
 */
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
