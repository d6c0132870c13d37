-- JSON: why the agent needs its person.
ALTER TABLE agents ADD COLUMN need TEXT;
-- It stands for a person who has only managed tasks and mail, and is not listed among the agents.
ALTER TABLE agents ADD COLUMN is_person INTEGER NOT NULL DEFAULT 0;

-- The host's own record of the conversation, which shows what no hook reports.
ALTER TABLE sessions ADD COLUMN transcript TEXT;
-- 0 while the session is open and has had no turn yet.
ALTER TABLE sessions ADD COLUMN has_begun INTEGER NOT NULL DEFAULT 1;
-- When its person last typed a prompt.
ALTER TABLE sessions ADD COLUMN prompted_at INTEGER NOT NULL DEFAULT 0;
-- The last question that it has asked its person, until they answer, and when that was first shown to them.
ALTER TABLE sessions ADD COLUMN open_question TEXT;
ALTER TABLE sessions ADD COLUMN question_shown_at INTEGER;
-- When it was last reminded of its open claims.
ALTER TABLE sessions ADD COLUMN reminded_at INTEGER NOT NULL DEFAULT 0;
-- The task that it was offered last, and when.
ALTER TABLE sessions ADD COLUMN offered_uid TEXT;
ALTER TABLE sessions ADD COLUMN offered_at INTEGER NOT NULL DEFAULT 0;
-- JSON: the process that can wake it.
ALTER TABLE sessions ADD COLUMN waiter TEXT;

ALTER TABLE messages ADD COLUMN is_from_person INTEGER NOT NULL DEFAULT 0;
-- Whether the message may wake its recipient, and when it did.
ALTER TABLE messages ADD COLUMN wakes TEXT CHECK (wakes IN ('always', 'within_budget'));
ALTER TABLE messages ADD COLUMN woke_at INTEGER;
-- The task that it hands out or offers.
ALTER TABLE messages ADD COLUMN task_uid TEXT;

-- The to-do list that an agent keeps in its host.
CREATE TABLE todos (
  agent_id TEXT NOT NULL REFERENCES agents,
  id TEXT NOT NULL,
  text TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('pending', 'doing', 'done')),
  at INTEGER NOT NULL,
  UNIQUE (agent_id, id)
) STRICT;
