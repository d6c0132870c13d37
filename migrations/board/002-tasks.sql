CREATE TABLE tasks (
  -- Random, since two clones can both make a T-003.
  uid TEXT PRIMARY KEY,
  number INTEGER NOT NULL UNIQUE,
  title TEXT NOT NULL,
  -- The rest follows from the log, and is written only together with a line of it.
  status TEXT NOT NULL DEFAULT 'todo' CHECK (status IN ('todo', 'doing', 'done', 'blocked')),
  holder_id TEXT REFERENCES agents,
  fence INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE INDEX tasks_by_status ON tasks (status, number);

CREATE TABLE task_log (
  position INTEGER PRIMARY KEY,
  task_uid TEXT NOT NULL REFERENCES tasks,
  at INTEGER NOT NULL,
  from_status TEXT,
  to_status TEXT NOT NULL,
  agent TEXT NOT NULL,
  reason TEXT NOT NULL
) STRICT;

CREATE INDEX task_log_by_task ON task_log (task_uid, position);
