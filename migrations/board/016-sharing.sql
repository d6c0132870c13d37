-- With `tasks.shared`, the board's tasks are a copy of the team's list.

-- Set for an agent of another board. JSON: its machine, and the state that its own board last reported.
ALTER TABLE agents ADD COLUMN remote TEXT;
CREATE INDEX agents_by_remote_state ON agents (remote ->> 'state');

-- Whether the team's list has the row as it is here.
ALTER TABLE tasks ADD COLUMN is_shared INTEGER NOT NULL DEFAULT 0;
ALTER TABLE plans ADD COLUMN is_shared INTEGER NOT NULL DEFAULT 0;
CREATE INDEX tasks_unshared ON tasks (number) WHERE NOT is_shared;

-- A plan's id on all boards.
ALTER TABLE plans ADD COLUMN uid TEXT;
UPDATE plans SET uid = lower(hex(randomblob(10)));
CREATE UNIQUE INDEX plans_by_uid ON plans (uid);

-- 'local': written without the team's list in mind. 'waiting': a holder's change, which the list has yet to
-- accept. 'shared': as the list has it.
ALTER TABLE task_log ADD COLUMN sharing TEXT NOT NULL DEFAULT 'local'
  CHECK (sharing IN ('local', 'waiting', 'shared'));
CREATE INDEX task_log_unshared ON task_log (sharing, task_uid) WHERE sharing != 'shared';
-- On a waiting line, the agent that held the task when the line was written.
ALTER TABLE task_log ADD COLUMN holder_id TEXT;
-- Set when the copy starts over. If such a line stays local, the list had accepted it and has lost it.
ALTER TABLE task_log ADD COLUMN was_shared INTEGER NOT NULL DEFAULT 0;

-- The team's list has the last word on its lines, since it may refuse a waiting one. Any line can be forgotten.
DROP TRIGGER task_log_keeps_text;
CREATE TRIGGER task_log_keeps_text BEFORE UPDATE ON task_log
WHEN 'shared' NOT IN (OLD.sharing, NEW.sharing) AND NEW.reason != '(forgotten)'
BEGIN SELECT RAISE(ABORT, 'the task log is append-only'); END;

-- Set on a post or a message that crosses boards, so that it arrives once.
ALTER TABLE posts ADD COLUMN uid TEXT;
ALTER TABLE messages ADD COLUMN uid TEXT;
CREATE UNIQUE INDEX posts_by_uid ON posts (uid) WHERE uid IS NOT NULL;
CREATE UNIQUE INDEX messages_by_uid ON messages (uid) WHERE uid IS NOT NULL;

ALTER TABLE posts ADD COLUMN is_unsent INTEGER NOT NULL DEFAULT 0;
CREATE INDEX posts_unsent ON posts (id) WHERE is_unsent;

-- The ids of the tasks, log lines, plans, posts and messages that `forget` has erased, and of the erasures.
CREATE TABLE forgotten (
  id TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;
