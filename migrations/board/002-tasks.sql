CREATE TABLE tasks (
  -- Random, since two clones can both make a T-003.
  uid TEXT PRIMARY KEY,
  number INTEGER NOT NULL UNIQUE,
  -- The number in its file, where another task had taken that one here, and when that was found.
  filed_as INTEGER,
  renumbered_at INTEGER,
  -- It never changes, so that no merge meets a rename.
  file_name TEXT NOT NULL,
  title TEXT NOT NULL,
  -- 0 is the most urgent.
  priority INTEGER NOT NULL,
  issue TEXT,
  -- These four follow from the log, and are written only together with a line of it.
  status TEXT NOT NULL DEFAULT 'todo' CHECK (status IN ('todo', 'doing', 'done', 'blocked')),
  cancelled INTEGER NOT NULL DEFAULT 0,
  holder_id TEXT REFERENCES agents,
  fence INTEGER NOT NULL DEFAULT 0,
  -- Last, so that reading a row's other columns never has to pass over it.
  description TEXT NOT NULL
) STRICT;

CREATE INDEX tasks_by_status ON tasks (status, priority, number);
CREATE INDEX tasks_by_holder ON tasks (holder_id) WHERE holder_id IS NOT NULL;

CREATE TABLE prerequisites (
  task_uid TEXT NOT NULL REFERENCES tasks,
  -- No foreign key: a task file may name one whose own file has not been merged yet.
  needs_uid TEXT NOT NULL,
  PRIMARY KEY (task_uid, needs_uid)
) STRICT, WITHOUT ROWID;

CREATE INDEX prerequisites_by_need ON prerequisites (needs_uid);

CREATE TABLE task_log (
  task_uid TEXT NOT NULL REFERENCES tasks,
  at INTEGER NOT NULL,
  -- Random, so that a line that comes back in a file is known.
  id TEXT NOT NULL,
  kind TEXT NOT NULL,
  from_status TEXT,
  to_status TEXT NOT NULL,
  agent TEXT NOT NULL,
  -- Null on a line from a task file, whose agent is on another board.
  agent_id TEXT REFERENCES agents,
  fence INTEGER NOT NULL,
  worktree TEXT,
  branch TEXT,
  -- On a line that finishes the task: HEAD, and as JSON some of the paths with work beyond it.
  head TEXT,
  uncommitted TEXT NOT NULL,
  -- On a line that edits it, as JSON: the new values.
  edit TEXT,
  reason TEXT NOT NULL,
  UNIQUE (task_uid, id)
) STRICT;

CREATE INDEX task_log_by_agent ON task_log (agent_id) WHERE agent_id IS NOT NULL;

CREATE TRIGGER task_log_keeps_lines BEFORE DELETE ON task_log
BEGIN SELECT RAISE(ABORT, 'the task log is append-only'); END;

CREATE TRIGGER task_log_keeps_text BEFORE UPDATE ON task_log
BEGIN SELECT RAISE(ABORT, 'the task log is append-only'); END;
