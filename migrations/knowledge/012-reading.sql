-- oldest client: 7

-- How a document's file is laid out, so that a teammate reads whole sections and not the parts that a search
-- returns. It refers to the text in library_sections, and holds only what those lack.
ALTER TABLE library_documents ADD COLUMN outline jsonb;

-- The folders' names of a project that has no remote. It is shown under the first. They give no access.
ALTER TABLE projects ADD COLUMN folders text[] NOT NULL DEFAULT '{}';
