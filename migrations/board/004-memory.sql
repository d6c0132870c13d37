-- Failures met on this board, kept so that a fix can be written with the knowledge base away.
CREATE TABLE failures (
  fingerprint TEXT PRIMARY KEY,
  -- JSON: the failure and its circumstances.
  sighting TEXT NOT NULL,
  seen_at INTEGER NOT NULL,
  -- Offered by recall. It is listed until somebody gives it a fix.
  pending INTEGER NOT NULL,
  -- An occurrence has gone into the outbox, which an offer alone never does.
  recorded INTEGER NOT NULL,
  -- JSON: the id and source of its latest occurrence.
  occurrence TEXT
) STRICT;

CREATE INDEX failures_pending ON failures (seen_at) WHERE pending;

-- An agent's latest encounter with a failure. It has one vote on a fix per episode.
CREATE TABLE encounters (
  agent_id TEXT NOT NULL REFERENCES agents,
  fingerprint TEXT NOT NULL,
  episode TEXT NOT NULL,
  at INTEGER NOT NULL,
  PRIMARY KEY (agent_id, fingerprint)
) STRICT, WITHOUT ROWID;

-- The copy of the fixes that apply here.
CREATE TABLE fixes (
  id TEXT PRIMARY KEY,
  fingerprint TEXT NOT NULL,
  -- JSON: the current version with its counts.
  fix TEXT NOT NULL,
  -- Which change of the knowledge base this copy shows; 0 before the first pull.
  change_number INTEGER NOT NULL DEFAULT 0,
  change_is_global INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE INDEX fixes_by_fingerprint ON fixes (fingerprint);

-- Votes cast on this board, to tell a repeated or changed vote from a new one.
CREATE TABLE votes (
  version_id TEXT NOT NULL,
  agent_id TEXT NOT NULL REFERENCES agents,
  episode TEXT NOT NULL,
  outcome TEXT NOT NULL,
  PRIMARY KEY (version_id, agent_id, episode)
) STRICT, WITHOUT ROWID;

-- What an agent has been told, so that it hears nothing twice.
CREATE TABLE told (
  agent_id TEXT NOT NULL REFERENCES agents,
  subject TEXT NOT NULL,
  -- The command whose failure earned the notice, if one did.
  command TEXT NOT NULL,
  at INTEGER NOT NULL,
  PRIMARY KEY (agent_id, subject)
) STRICT, WITHOUT ROWID;
