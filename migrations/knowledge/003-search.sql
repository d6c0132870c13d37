-- What a search can find in one scope: a project's failures, or those that have a global fix.
CREATE TABLE search_entries (
  scope_id text NOT NULL,
  fingerprint text NOT NULL,
  headline text NOT NULL,
  signature text NOT NULL,
  code text,
  tool text,
  -- The current text of its fixes in this scope, or null without any.
  fix_text text,
  -- Each begins with a key of the scope, so that one project's words never widen another's search.
  tokens text[] NOT NULL,
  PRIMARY KEY (scope_id, fingerprint)
);

-- Every search reads the whole list of pending entries, so it is kept short (kB).
CREATE INDEX search_entries_by_token ON search_entries USING gin (tokens) WITH (gin_pending_list_limit = 256);
CREATE INDEX search_entries_by_code ON search_entries (scope_id, lower(code)) WHERE code IS NOT NULL;
CREATE INDEX search_entries_by_tool ON search_entries (scope_id, lower(tool)) WHERE tool IS NOT NULL;
CREATE INDEX search_entries_by_headline ON search_entries USING hash (lower(headline));
CREATE INDEX occurrences_by_command ON occurrences (hashtext(command), failure_id);

-- How many entries have each token, which tells the rare ones.
CREATE TABLE token_counts (
  token text COLLATE "C" PRIMARY KEY,
  entries integer NOT NULL
);
