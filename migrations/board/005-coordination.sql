-- A row per recipient.
CREATE TABLE messages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  recipient_id TEXT NOT NULL REFERENCES agents,
  sender TEXT NOT NULL,
  at INTEGER NOT NULL,
  read_at INTEGER,
  text TEXT NOT NULL
) STRICT;

CREATE INDEX messages_unread ON messages (recipient_id, id) WHERE read_at IS NULL;
CREATE INDEX messages_by_recipient ON messages (recipient_id, id);
CREATE INDEX messages_by_sender ON messages (sender, id);

CREATE TABLE reservations (
  agent_id TEXT NOT NULL REFERENCES agents,
  -- As it is shown: relative to the worktree.
  path TEXT NOT NULL,
  -- JSON: the globs, without braces, that it stands for.
  globs TEXT NOT NULL,
  -- Set where it ends with the claim on this task.
  task_uid TEXT REFERENCES tasks,
  at INTEGER NOT NULL,
  PRIMARY KEY (agent_id, path)
) STRICT, WITHOUT ROWID;

CREATE INDEX reservations_by_task ON reservations (task_uid) WHERE task_uid IS NOT NULL;

-- What the radar's last pass found.
CREATE TABLE conflicts (
  -- Stands for the path and the two sides.
  key TEXT PRIMARY KEY,
  -- JSON
  conflict TEXT NOT NULL
) STRICT;

-- Conflicts that their agents know of, with when the radar last saw each.
CREATE TABLE announced_conflicts (
  key TEXT PRIMARY KEY,
  seen_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
