-- One row, by which a board recognises its knowledge base under any address.
CREATE TABLE knowledge_base (
  id uuid NOT NULL DEFAULT gen_random_uuid(),
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row)
);

INSERT INTO knowledge_base DEFAULT VALUES;

CREATE TABLE projects (
  id text PRIMARY KEY,
  -- The name that people see. Every name it is found by is in project_names.
  name text NOT NULL,
  -- The root commits of its history, which tell a clone from a stranger of the same name.
  roots text[] NOT NULL DEFAULT '{}',
  -- The origins of its boards, by which a shallow clone can show that it belongs.
  origins text[] NOT NULL DEFAULT '{}',
  merged_into text REFERENCES projects,
  -- Sequences hand out numbers before commit, so a cursor on one would skip rows. This counter
  -- is taken under the row's lock, which is held until commit.
  change_number bigint NOT NULL DEFAULT 0,
  created_at timestamptz NOT NULL DEFAULT now()
);

-- Counts the changes of fixes that apply everywhere.
INSERT INTO projects (id, name) VALUES ('global', 'global');

CREATE TABLE project_names (
  name text PRIMARY KEY,
  project_id text NOT NULL REFERENCES projects
);

CREATE INDEX project_names_by_project ON project_names (project_id);

-- How far each board's outbox has arrived.
CREATE TABLE boards (
  id text PRIMARY KEY,
  position bigint NOT NULL,
  event_id text NOT NULL,
  pushed_at timestamptz NOT NULL DEFAULT now()
);

-- Never pruned, so that each id is applied once. A payload may be erased, and nothing else changes.
CREATE TABLE events (
  project_id text NOT NULL,
  id text NOT NULL,
  kind text NOT NULL,
  format integer NOT NULL,
  payload jsonb,
  received_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (project_id, id)
);

CREATE FUNCTION keep_events_immutable() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'UPDATE' AND NEW.payload IS NULL AND to_jsonb(NEW) - 'payload' = to_jsonb(OLD) - 'payload' THEN
    RETURN NEW;
  END IF;
  RAISE EXCEPTION 'events are immutable: only a payload may be erased';
END
$$;

CREATE TRIGGER events_are_immutable BEFORE UPDATE OR DELETE ON events
  FOR EACH ROW EXECUTE FUNCTION keep_events_immutable();

CREATE TRIGGER events_are_not_truncated BEFORE TRUNCATE ON events
  FOR EACH STATEMENT EXECUTE FUNCTION keep_events_immutable();
