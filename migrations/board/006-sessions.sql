-- What the hooks remember of an agent between two of its host's events.
CREATE TABLE sessions (
  agent_id TEXT PRIMARY KEY REFERENCES agents,
  -- Whose hook is heard, where both the user's settings and the project's have one.
  installed_for TEXT NOT NULL CHECK (installed_for IN ('user', 'project')),
  fired_at INTEGER NOT NULL,
  -- Its host had no way to greet it at the start.
  greeting_due INTEGER NOT NULL,
  -- Its last stop was turned down, so the next one is not.
  kept_going INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Tool calls in flight.
CREATE TABLE calls (
  agent_id TEXT NOT NULL REFERENCES agents,
  id TEXT NOT NULL,
  kind TEXT NOT NULL,
  -- A shell's command, or the name of one of waysign's tools.
  text TEXT NOT NULL,
  -- Where a command began. A host may report its end from the folder that it has entered.
  cwd TEXT,
  -- Set once a caller of waysign has been taken for this call, so that no second one is.
  runner TEXT,
  at INTEGER NOT NULL,
  PRIMARY KEY (agent_id, id)
) STRICT, WITHOUT ROWID;

-- The files that an agent edited last, relative to its worktree.
CREATE TABLE edits (
  id INTEGER PRIMARY KEY,
  agent_id TEXT NOT NULL REFERENCES agents,
  path TEXT NOT NULL,
  UNIQUE (agent_id, path)
) STRICT;

-- The latest texts that went into agents' contexts unasked.
CREATE TABLE notices (
  id INTEGER PRIMARY KEY,
  agent_id TEXT NOT NULL REFERENCES agents,
  at INTEGER NOT NULL,
  occasion TEXT NOT NULL,
  text TEXT NOT NULL
) STRICT;

-- Failures of which no agent is told unasked.
CREATE TABLE muted (
  fingerprint TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

-- Conversations that an agent has cleared. Resuming one continues the agent.
CREATE TABLE cleared_sessions (
  handle TEXT PRIMARY KEY,
  agent_id TEXT NOT NULL REFERENCES agents
) STRICT, WITHOUT ROWID;
