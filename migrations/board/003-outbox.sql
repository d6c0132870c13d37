CREATE TABLE outbox (
  -- AUTOINCREMENT, so that a position is never used again after pruning.
  position INTEGER PRIMARY KEY AUTOINCREMENT,
  event_id TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  format INTEGER NOT NULL,
  -- Null once it has been erased. The row stays, so that its id is still known.
  payload TEXT,
  queued_at INTEGER NOT NULL,
  sent_at INTEGER,
  -- Why the knowledge base can never accept it.
  refusal TEXT
) STRICT;

CREATE INDEX outbox_unsent ON outbox (position) WHERE sent_at IS NULL;
CREATE INDEX outbox_sent ON outbox (sent_at) WHERE sent_at IS NOT NULL AND refusal IS NULL;
CREATE INDEX outbox_refused ON outbox (position) WHERE refusal IS NOT NULL;
CREATE INDEX outbox_by_kind ON outbox (kind, position);
