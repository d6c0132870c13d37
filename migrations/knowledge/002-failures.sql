CREATE TABLE failures (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  project_id text NOT NULL REFERENCES projects,
  fingerprint text NOT NULL,
  rules_version integer NOT NULL,
  category text NOT NULL,
  tool text,
  code text,
  headline text NOT NULL,
  signature text NOT NULL,
  excerpt text NOT NULL,
  transient boolean NOT NULL,
  -- Reruns with nothing in between. One that passed makes the failure flaky.
  retries bigint NOT NULL DEFAULT 0,
  retries_passed bigint NOT NULL DEFAULT 0,
  -- How many rows it has in occurrences.
  occurrences bigint NOT NULL,
  first_seen timestamptz NOT NULL,
  last_seen timestamptz NOT NULL,
  UNIQUE (project_id, fingerprint)
);

CREATE INDEX failures_by_recency ON failures (project_id, last_seen DESC);
CREATE INDEX failures_flaky ON failures (project_id, last_seen DESC) WHERE retries_passed > 0;

CREATE TABLE occurrences (
  failure_id bigint NOT NULL REFERENCES failures,
  event_id text NOT NULL,
  at timestamptz NOT NULL,
  agent text NOT NULL,
  host text,
  machine text,
  machine_id text,
  -- Until retention takes its branch and command. The row stays, so that it counts once in every backup.
  is_sample boolean NOT NULL,
  branch text,
  command text,
  exit_code integer,
  platform text NOT NULL,
  versions jsonb NOT NULL,
  -- Null unless an agent was waiting for a fix.
  was_hit boolean,
  recall_ms real
);

CREATE INDEX occurrences_by_failure ON occurrences (failure_id, at DESC);
CREATE INDEX occurrences_with_samples ON occurrences (at) WHERE is_sample;

CREATE TABLE fixes (
  id text PRIMARY KEY,
  project_id text NOT NULL REFERENCES projects,
  fingerprint text NOT NULL,
  -- Where it applies, and whose counter numbers its changes: its project, or 'global'.
  scope_id text NOT NULL REFERENCES projects,
  change_number bigint NOT NULL DEFAULT 0,
  -- The failure that it was made for, so that better rules can fingerprint that again.
  sighting jsonb NOT NULL,
  author_id text,
  -- What its author was seen to do. Null for a recorded fix.
  change jsonb,
  -- When it expires. Null once another agent has met its failure.
  quiet_until timestamptz
);

CREATE INDEX fixes_by_change ON fixes (scope_id, change_number, id);
CREATE INDEX fixes_by_fingerprint ON fixes (fingerprint, scope_id);
CREATE INDEX fixes_by_project ON fixes (project_id);

CREATE TABLE fix_versions (
  id text PRIMARY KEY,
  fix_id text NOT NULL REFERENCES fixes,
  number integer NOT NULL,
  parent_id text,
  text text NOT NULL,
  origin text NOT NULL CHECK (origin IN ('recorded', 'observed')),
  verdict text CHECK (verdict IN ('approved', 'rejected')),
  agent text NOT NULL,
  host text,
  machine text,
  branch text,
  created_at timestamptz NOT NULL,
  UNIQUE (fix_id, number)
);

CREATE TABLE outcomes (
  version_id text NOT NULL REFERENCES fix_versions,
  agent_id text NOT NULL,
  episode text NOT NULL,
  outcome text NOT NULL CHECK (outcome IN ('success', 'failure', 'unknown')),
  at timestamptz NOT NULL,
  PRIMARY KEY (version_id, agent_id, episode)
);

-- As if each fix began with two successes and two failures, so that one vote decides little.
CREATE FUNCTION trust(successes bigint, failures bigint) RETURNS double precision
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN (successes + 2)::double precision / (successes + failures + 4);

CREATE VIEW scored_versions AS
SELECT fix_versions.*, counts.successes, counts.failures, trust(counts.successes, counts.failures) AS trust
FROM fix_versions,
  LATERAL (
    SELECT count(*) FILTER (WHERE outcome = 'success') AS successes,
           count(*) FILTER (WHERE outcome = 'failure') AS failures
    FROM outcomes WHERE version_id = fix_versions.id
  ) AS counts;
