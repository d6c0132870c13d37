// The SQL that all reads of the library share. `$1` and `$2` are always the caller's view. The table
// `library_shelves`, alias `shelf`, has a row for each partition of the index: the documents of one library
// that have the same namespace and visibility.
import type { LibraryView } from "./types.ts";

export const viewParameters = ({ namespaces, own }: LibraryView): unknown[] => [namespaces, own];

export const IN_VIEW =
  "shelf.namespace = ANY($1::text[]) AND (shelf.visibility = 'team' OR shelf.library_id = ANY($2::text[]))";

/** Of several documents with one id, the first namespace's wins, and within it the caller's own library's. */
export const DOCUMENT_PRECEDENCE = "array_position($1, namespace), library_id != ALL($2), shelf.id";

/** Limits the sections from one document, so that a long document cannot crowd out another that disagrees. */
export const sectionsPerDocument = (limit: number): number => Math.max(3, Math.floor(limit / 10));

export const EVIDENCE_COLUMNS = `shelf.namespace, shelf.visibility, shelf.library_id = ANY($2::text[]) AS "isOwn",
  section.document_id AS id, section.name AS section, section.text, section.cites,
  (SELECT head FROM library_documents WHERE shelf_id = shelf.id AND id = section.document_id),
  coalesce(
    (SELECT to_jsonb(counts) - '{namespace, document_id, section}'::text[] FROM library_counts AS counts
     WHERE (namespace, document_id, counts.section) = (shelf.namespace, section.document_id, section.name)),
    '{"returned": 0, "relevant": 0, "irrelevant": 0, "used": 0, "doubts": 0}'
  ) AS counts`;

/** Hides a topic's section once a card that it cites has changed, been deleted or become private. */
export const IS_SUPPORTED = `(section.cites = '{}' OR NOT EXISTS (
  SELECT FROM unnest(section.cites) AS cited WHERE split_part(cited, '@', 2) IS DISTINCT FROM (
    SELECT revision FROM library_documents WHERE shelf_id = section.shelf_id AND id = split_part(cited, '@', 1)
  )
))`;

/**
 * Builds the query that turns scored sections into results. Each document's best section is chosen before any
 * second one. `candidates` must select shelf_id, number, score and closeness, and `$3` is the limit.
 */
export function rankedEvidence(candidates: string, limit: number): string {
  const sectionAt = (row: string): string => `LATERAL (
    SELECT * FROM library_sections WHERE (shelf_id, number) = (${row}.shelf_id, ${row}.number) LIMIT 1
  ) AS section`;
  return `WITH placed AS (
      SELECT candidate.*, row_number() OVER (
        PARTITION BY candidate.shelf_id, document_id ORDER BY score DESC, candidate.number
      ) AS place FROM (${candidates}) AS candidate, ${sectionAt("candidate")} WHERE ${IS_SUPPORTED}
    ), chosen AS (
      SELECT * FROM placed WHERE place <= ${sectionsPerDocument(limit)}
      ORDER BY place > 1, score DESC, number LIMIT $3
    )
    SELECT ${EVIDENCE_COLUMNS}, score, closeness
    FROM chosen JOIN library_shelves AS shelf ON shelf.id = chosen.shelf_id, ${sectionAt("chosen")}
    WHERE ${IN_VIEW} ORDER BY score DESC, chosen.number`;
}

/** How many candidates to rank so that `limit` remain, even if most of them are from one document. */
export const candidateCountFor = (limit: number): number => limit * 10;
