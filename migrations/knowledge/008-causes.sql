-- oldest client: 7

-- The errors of a failure, with the keys by which each is known again in another output.
ALTER TABLE failures ADD COLUMN causes jsonb NOT NULL DEFAULT '[]';

-- The keys of those that were there without an agent's change, and at which commit and when that was last
-- seen. They are emptied when the test passes, and the time then says when.
ALTER TABLE failures ADD COLUMN preexisting_keys jsonb NOT NULL DEFAULT '[]';
ALTER TABLE failures ADD COLUMN preexisting_commit text;
ALTER TABLE failures ADD COLUMN preexisting_at timestamptz;

CREATE INDEX failures_preexisting ON failures (project_id, preexisting_at DESC) WHERE preexisting_at IS NOT NULL;

-- The keys of the very errors.
CREATE FUNCTION exact_keys(causes jsonb) RETURNS text[]
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN ARRAY(SELECT cause ->> 'key' FROM jsonb_array_elements(causes) AS cause);

-- Those, and the keys of their kinds.
CREATE FUNCTION cause_keys(causes jsonb) RETURNS text[]
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN ARRAY(
    SELECT cause ->> field FROM jsonb_array_elements(causes) AS cause, unnest('{key,broadKey,anyNameKey}'::text[]) AS field
    WHERE cause ->> field IS NOT NULL
  );

ALTER TABLE fixes ADD COLUMN cause_keys text[] GENERATED ALWAYS AS (cause_keys(sighting #> '{failure,causes}')) STORED;

CREATE INDEX fixes_by_cause ON fixes USING gin (cause_keys) WITH (fastupdate = off);
