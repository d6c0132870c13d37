-- Times on the board are milliseconds since 1970.

-- Single values, as JSON.
CREATE TABLE facts (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE agents (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL UNIQUE COLLATE NOCASE,
  -- 'session:<host>:<id>' or 'worktree:<its identity>'; null for an agent known by its name alone.
  handle TEXT UNIQUE,
  host TEXT NOT NULL,
  -- Set for a subagent.
  parent_id TEXT REFERENCES agents,
  -- JSON: the host's process.
  process TEXT,
  worktree TEXT,
  worktree_stamp TEXT,
  branch TEXT,
  -- Where the worktree's path has its meaning: a container sees other folders.
  scope TEXT NOT NULL,
  activity TEXT CHECK (activity IN ('command', 'waiting')),
  registered_at INTEGER NOT NULL,
  seen_at INTEGER NOT NULL,
  -- The same moment on a clock that stops while the machine sleeps, and the boot that it counts from.
  seen_awake_ms INTEGER NOT NULL,
  seen_boot TEXT,
  ended_at INTEGER
) STRICT;

CREATE INDEX agents_by_recency ON agents (seen_at);
CREATE INDEX agents_by_parent ON agents (parent_id) WHERE parent_id IS NOT NULL AND ended_at IS NULL;
CREATE INDEX agents_by_pid ON agents (process ->> 'pid') WHERE process IS NOT NULL;

CREATE TABLE posts (
  id INTEGER PRIMARY KEY,
  agent_id TEXT NOT NULL REFERENCES agents,
  text TEXT NOT NULL,
  at INTEGER NOT NULL
) STRICT;

CREATE INDEX posts_by_agent ON posts (agent_id, id);
