-- The cause keys under which each fix is found.
CREATE TABLE fix_causes (
  key TEXT NOT NULL,
  fix_id TEXT NOT NULL REFERENCES fixes ON DELETE CASCADE,
  PRIMARY KEY (key, fix_id)
) STRICT, WITHOUT ROWID;

CREATE INDEX fix_causes_by_fix ON fix_causes (fix_id);

-- The set-up steps that a fresh worktree may lack.
CREATE INDEX fixes_that_make ON fixes (id) WHERE fix ->> '$.change.makes' IS NOT NULL;

-- Failures that were there without an agent's change.
CREATE TABLE preexisting (
  fingerprint TEXT PRIMARY KEY,
  -- JSON: the keys of those of its causes that were. Emptied when its test passes.
  keys TEXT NOT NULL,
  -- The commit at which it was seen to fail.
  commit_id TEXT,
  at INTEGER NOT NULL,
  -- The agent that saw it, if that was on this board. It knows already.
  agent TEXT
) STRICT, WITHOUT ROWID;

-- What came between a failure and its pass with no evidence that it was the cure. It becomes a fix once a
-- second session does the same. Only the id that the fix would have is kept.
CREATE TABLE unproven_fixes (
  id TEXT PRIMARY KEY,
  agent_id TEXT NOT NULL REFERENCES agents,
  at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- How often sessions meet each cause, for the brief.
CREATE TABLE causes (
  key TEXT PRIMARY KEY,
  -- The latest failure that had it.
  fingerprint TEXT NOT NULL,
  sessions INTEGER NOT NULL,
  -- One for each session, halved as later sessions go by. It is as of the session with this number.
  weight REAL NOT NULL,
  weighed_in INTEGER NOT NULL,
  met_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX causes_by_sessions ON causes (sessions);

-- A session counts once for a cause. A subagent is part of its parent's session.
CREATE TABLE cause_sessions (
  agent_id TEXT NOT NULL REFERENCES agents,
  key TEXT NOT NULL,
  PRIMARY KEY (agent_id, key)
) STRICT, WITHOUT ROWID;

-- The sessions that have started, in order.
CREATE TABLE session_numbers (
  number INTEGER PRIMARY KEY AUTOINCREMENT,
  agent_id TEXT NOT NULL UNIQUE REFERENCES agents
) STRICT;

-- Commands that run on after their tool call has ended.
CREATE TABLE background_commands (
  agent_id TEXT NOT NULL REFERENCES agents,
  -- The tool call's.
  id TEXT NOT NULL,
  command TEXT NOT NULL,
  cwd TEXT NOT NULL,
  -- Where the host writes its output.
  output_path TEXT,
  -- JSON: the ports that its command line or its first output has named.
  ports TEXT NOT NULL,
  -- Its worktree was edited while it ran, so its end says nothing of those edits.
  is_outdated INTEGER NOT NULL DEFAULT 0,
  at INTEGER NOT NULL,
  PRIMARY KEY (id, agent_id)
) STRICT, WITHOUT ROWID;

-- Open episodes lack the evidence on which fixes are now kept. Each opens again when its command next fails.
DELETE FROM episodes;

-- Its agent has edited a file since it last failed.
ALTER TABLE episodes ADD COLUMN is_edited INTEGER NOT NULL DEFAULT 0;
