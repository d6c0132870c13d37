-- A deletion. It holds no text: each board erases its own copies by it.
CREATE TABLE tombstones (
  scope_id text NOT NULL REFERENCES projects,
  id text NOT NULL,
  at timestamptz NOT NULL,
  -- Null where only the fixes are meant.
  selection jsonb,
  fix_ids text[] NOT NULL,
  PRIMARY KEY (scope_id, id)
);

CREATE INDEX events_with_payloads ON events (project_id) WHERE payload IS NOT NULL;

-- People's acts. It names failures and fixes by id, so that nothing forgotten lives on here.
CREATE TABLE audit (
  id text PRIMARY KEY,
  -- 'global' for what concerns the whole knowledge base.
  project_id text NOT NULL REFERENCES projects,
  at timestamptz NOT NULL,
  agent text NOT NULL,
  machine text,
  token text,
  action text NOT NULL,
  subject text NOT NULL
);

CREATE INDEX audit_by_time ON audit (project_id, at DESC);

CREATE TABLE tokens (
  -- SHA-256 is enough: a token is 256 random bits, and cannot be guessed as a password can.
  hash text PRIMARY KEY,
  name text NOT NULL,
  access text NOT NULL CHECK (access IN ('read', 'write', 'admin')),
  -- Empty for all.
  projects text[] NOT NULL,
  namespaces text[] NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  revoked_at timestamptz
);

CREATE UNIQUE INDEX tokens_by_name ON tokens (name) WHERE revoked_at IS NULL;

-- Kept here and not in settings, or one teammate's shorter periods would delete for all.
ALTER TABLE knowledge_base
  ADD COLUMN retention_days jsonb NOT NULL DEFAULT '{}',
  ADD COLUMN routine jsonb;
