-- A failure that an agent is working on, from its first sight to the pass.
CREATE TABLE episodes (
  agent_id TEXT NOT NULL REFERENCES agents,
  worktree TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  opened_at INTEGER NOT NULL,
  failed_at INTEGER NOT NULL,
  -- JSON: what has been run and tried.
  episode TEXT NOT NULL,
  -- Something has changed that no fix could show, so a pass is no proof of flakiness.
  is_stirred INTEGER NOT NULL DEFAULT 0,
  -- Nothing can be learned from it, though its agent still waits for a fix.
  is_void INTEGER NOT NULL DEFAULT 0,
  -- JSON: the worktree's uncommitted files, redacted, as they were just after the failure.
  baseline TEXT,
  PRIMARY KEY (agent_id, worktree, fingerprint)
) STRICT;

CREATE INDEX episodes_by_worktree ON episodes (worktree);
CREATE INDEX episodes_by_failure ON episodes (fingerprint);
CREATE INDEX episodes_by_age ON episodes (failed_at);
CREATE INDEX encounters_by_failure ON encounters (fingerprint);

-- Reruns with nothing in between.
CREATE TABLE retries (
  fingerprint TEXT PRIMARY KEY,
  tried INTEGER NOT NULL,
  passed INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
