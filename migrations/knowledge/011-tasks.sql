-- oldest client: 7

-- A project's one list of tasks. Every change to it is made under the lock of this row, and gets the next
-- change number. A board's cursor is the last number that it has fetched.
CREATE TABLE task_lists (
  project_id text PRIMARY KEY REFERENCES projects,
  -- A board that finds another id here fetches the whole list again, and sends what the list lacks.
  id text NOT NULL DEFAULT gen_random_uuid(),
  change_number bigint NOT NULL DEFAULT 0,
  -- The last change that added or edited a task or a plan.
  edited_number bigint NOT NULL DEFAULT 0,
  -- The last change that boards should fetch at once. A renewed lease is none.
  announced_number bigint NOT NULL DEFAULT 0,
  -- The last change that erased something. The list takes nothing from a board that has not fetched it.
  erased_number bigint NOT NULL DEFAULT 0,
  -- When any board last reached the list. Like the leases, it is in milliseconds since 1970, on this server's clock.
  heard_ms bigint NOT NULL DEFAULT 0
);

-- The boards that share a list. One lease covers all the agents of a board.
CREATE TABLE task_boards (
  project_id text NOT NULL REFERENCES task_lists,
  id text NOT NULL,
  machine text NOT NULL,
  token text,
  -- Null for a board that is known only from a restored claim.
  agents jsonb,
  roster_sequence bigint NOT NULL DEFAULT 0,
  roster_stamp text NOT NULL DEFAULT '',
  roster_ms bigint NOT NULL DEFAULT 0,
  lease_ms bigint NOT NULL,
  renewed_ms bigint NOT NULL,
  is_lapsed boolean NOT NULL DEFAULT false,
  -- The highest change number that it can have been told. A cursor beyond it shows that the database was restored.
  told_number bigint,
  change_number bigint NOT NULL,
  PRIMARY KEY (project_id, id)
);

CREATE TABLE tasks (
  project_id text NOT NULL REFERENCES task_lists,
  uid text NOT NULL,
  number integer NOT NULL,
  -- Its file's name and its editable fields.
  head jsonb NOT NULL,
  -- Its status, holder and fence, which follow from its log, and the time of the log's last line.
  state jsonb NOT NULL,
  logged_ms bigint NOT NULL,
  -- The changes that added it, that last edited its head, and that last touched it in any way.
  added_number bigint NOT NULL,
  edited_number bigint NOT NULL,
  change_number bigint NOT NULL,
  changed_at timestamptz NOT NULL DEFAULT now(),
  -- Its change number when retention last erased its texts.
  expired_number bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (project_id, uid),
  UNIQUE (project_id, number)
);

CREATE INDEX tasks_by_addition ON tasks (project_id, added_number);
CREATE INDEX tasks_by_edit ON tasks (project_id, edited_number);

CREATE TABLE task_log (
  project_id text NOT NULL,
  id text NOT NULL,
  task_uid text NOT NULL,
  line jsonb NOT NULL,
  -- Who sent it.
  machine text NOT NULL,
  token text,
  change_number bigint NOT NULL,
  PRIMARY KEY (project_id, id, task_uid)
);

CREATE INDEX task_log_by_task ON task_log (project_id, task_uid);
CREATE INDEX task_log_by_change ON task_log (project_id, change_number);

-- What each imported plan last said of its tasks, so that any board can import its next version.
CREATE TABLE task_plans (
  project_id text NOT NULL REFERENCES task_lists,
  uid text NOT NULL,
  plan jsonb NOT NULL,
  change_number bigint NOT NULL,
  PRIMARY KEY (project_id, uid)
);

-- Mail from one board to another, and posts.
CREATE TABLE task_messages (
  project_id text NOT NULL REFERENCES task_lists,
  uid text NOT NULL,
  -- Null for a post, which every board gets.
  to_board text,
  message jsonb NOT NULL,
  machine text NOT NULL,
  token text,
  change_number bigint NOT NULL,
  at timestamptz NOT NULL DEFAULT now(),
  -- The order among those of one change.
  position bigint GENERATED ALWAYS AS IDENTITY,
  PRIMARY KEY (project_id, uid)
);

CREATE INDEX task_messages_by_change ON task_messages (project_id, change_number);

-- What `forget` has erased of the tasks, by id, and the change of the project's list that did so. Such a
-- tombstone has no selection, so it means nothing to an older client.
ALTER TABLE tombstones ADD COLUMN tasks jsonb, ADD COLUMN list_number bigint;

-- When a service last started. No board could renew its lease through it before that.
ALTER TABLE knowledge_base ADD COLUMN served_since_ms bigint NOT NULL DEFAULT 0;

-- Boards wait for these notifications, so that they need not poll. The payload is the project's id.
CREATE FUNCTION announce_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('waysign_changes', to_jsonb(NEW) ->> TG_ARGV[0]);
  RETURN NULL;
END
$$;

CREATE TRIGGER fixes_are_announced AFTER UPDATE ON projects FOR EACH ROW
  WHEN (NEW.change_number != OLD.change_number) EXECUTE FUNCTION announce_change('id');

CREATE TRIGGER tasks_are_announced AFTER UPDATE ON task_lists FOR EACH ROW
  WHEN (NEW.announced_number != OLD.announced_number) EXECUTE FUNCTION announce_change('project_id');
