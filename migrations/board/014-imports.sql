-- The plans that `task import` has read.
CREATE TABLE plans (
  id INTEGER PRIMARY KEY,
  format TEXT NOT NULL,
  -- Relative to its worktree, so that it is the same in all of them. Null if it only came as text.
  file TEXT,
  title TEXT
) STRICT;

CREATE TABLE plan_tasks (
  plan_id INTEGER NOT NULL REFERENCES plans,
  task_uid TEXT NOT NULL REFERENCES tasks,
  position INTEGER NOT NULL,
  -- As JSON, what the plan last said of the task. The next import applies only what differs from this.
  snapshot TEXT NOT NULL,
  PRIMARY KEY (plan_id, task_uid)
) STRICT;
