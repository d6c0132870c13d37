-- A person's word that two fingerprints are one failure. Nothing is merged, so it can be taken back.
CREATE TABLE links (
  project_id text NOT NULL REFERENCES projects,
  first text NOT NULL,
  second text NOT NULL,
  agent text NOT NULL,
  at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (project_id, first, second)
);

-- What better rules have made of a fingerprint. One that they split has several rows.
CREATE TABLE former_fingerprints (
  project_id text NOT NULL REFERENCES projects,
  former text NOT NULL,
  fingerprint text NOT NULL,
  -- The failure itself went there, with its occurrences, and not only a fix.
  is_heir boolean NOT NULL,
  PRIMARY KEY (project_id, former, fingerprint)
);

CREATE INDEX former_fingerprints_by_successor ON former_fingerprints (project_id, fingerprint);
CREATE INDEX failures_by_rules ON failures (project_id, rules_version);
CREATE INDEX fixes_by_rules ON fixes (scope_id, ((sighting -> 'failure' ->> 'rulesVersion')::integer));
