-- What has happened and leaves no other trace on the board: agents' ends and returns, and conflicts that came
-- and went.
CREATE TABLE history (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  kind TEXT NOT NULL,
  -- A name and no reference, so that the row can outlive its agent.
  agent TEXT NOT NULL,
  -- JSON: the fields that belong to this kind.
  details TEXT NOT NULL
) STRICT;

CREATE INDEX history_by_time ON history (at);
CREATE INDEX task_log_by_time ON task_log (at);

-- The last run of the tests in each worktree.
CREATE TABLE test_runs (
  worktree_id TEXT PRIMARY KEY,
  at INTEGER NOT NULL,
  command TEXT NOT NULL,
  -- Null if neither the exit code nor the output showed the result.
  passed INTEGER,
  -- JSON: what was tested, as HEAD and a hash of the uncommitted files. Null if files changed during the run.
  tested TEXT
) STRICT, WITHOUT ROWID;
