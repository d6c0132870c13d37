// Counts how often each section was returned, judged and used. The counts are keyed by namespace, document id
// and section name, so they survive a rebuild of the index.

import * as z from "zod/mini";
import { defineCall } from "../calls/define-call.ts";
import type { Queryable } from "../drivers/database.ts";
import { documentKeyField, shortName } from "./request-fields.ts";
import {
  type DocumentKey,
  type EvidenceKey,
  evidenceKey,
  LIBRARY_VERDICTS,
  type SectionCounts,
  type SectionUse,
} from "./types.ts";

type UseEvent = EvidenceKey & { verdict: SectionUse };

const sectionKeyField = z.extend(documentKeyField, { section: shortName });

/**
 * Counts that a search has returned these sections. A token that only reads may do so, since it may search.
 */
export const libraryReturnedCall = defineCall({
  name: "libraryReturned",
  needs: "read",
  input: z.object({ keys: z.array(sectionKeyField) }),
  restrictRequest: ({ keys }, token) => ({
    keys: keys.filter(({ namespace }) => token.coversNamespace(namespace)),
  }),
  run: ({ db }, { keys }) =>
    countUses(
      db,
      keys.map((key) => ({ ...key, verdict: "returned" })),
    ),
});

/** Counts agents' feedback on sections. */
export const libraryJudgeCall = defineCall({
  name: "libraryJudge",
  needs: "write",
  input: z.object({ verdicts: z.array(z.extend(sectionKeyField, { verdict: z.enum(LIBRARY_VERDICTS) })) }),
  restrictRequest: ({ verdicts }, token) => ({
    verdicts: verdicts.filter(({ namespace }) => token.coversNamespace(namespace)),
  }),
  run: ({ db }, { verdicts }) => countUses(db, verdicts),
});

async function countUses(db: Queryable, events: readonly UseEvent[]): Promise<object> {
  const distinct = new Map(events.map((event) => [evidenceKey(event), event]));
  // The rows are written in sorted order, so that two simultaneous searches cannot deadlock.
  await db.query(
    `INSERT INTO library_counts AS counts SELECT namespace, id, section, (verdict = 'returned')::integer,
       (verdict = 'relevant')::integer, (verdict = 'irrelevant')::integer, (verdict = 'used')::integer,
       (verdict = 'irrelevant')::integer
     FROM jsonb_to_recordset($1::text::jsonb) AS given (namespace text, id text, section text, verdict text)
     ORDER BY namespace, id, section
     ON CONFLICT (namespace, document_id, section) DO UPDATE SET
       returned = counts.returned + excluded.returned, relevant = counts.relevant + excluded.relevant,
       irrelevant = counts.irrelevant + excluded.irrelevant, used = counts.used + excluded.used,
       doubts = CASE WHEN excluded.relevant > 0 THEN 0 ELSE counts.doubts + excluded.doubts END`,
    [JSON.stringify([...distinct.values()])],
  );
  return {};
}

/**
 * Deletes and returns the counts of documents that are about to leave this library, unless another library
 * has them too. It also deletes the counts of topic sections that cite them, because such a section is named
 * after the card.
 */
export function eraseCounts(
  db: Queryable,
  libraryId: string,
  keys: readonly DocumentKey[],
): Promise<SectionCounts[]> {
  return db.query(
    `WITH leaving AS (
       SELECT namespace, document.id FROM jsonb_to_recordset($2::text::jsonb) AS given (namespace text, id text)
         JOIN library_shelves AS shelf USING (namespace)
         JOIN library_documents AS document ON (document.shelf_id, document.id) = (shelf.id, given.id)
       GROUP BY namespace, document.id HAVING bool_and(library_id = $1)
     ), citing AS (
       DELETE FROM library_counts WHERE (namespace, document_id, section) IN (
         SELECT namespace, document_id, name FROM leaving JOIN library_shelves AS shelf USING (namespace)
           JOIN library_sections ON shelf_id = shelf.id, unnest(cites) AS cited
         WHERE cites != '{}' AND split_part(cited, '@', 1) = leaving.id
       ) AND (namespace, document_id) NOT IN (TABLE leaving)
     )
     DELETE FROM library_counts WHERE (namespace, document_id) IN (TABLE leaving)
     RETURNING namespace, document_id AS id, section, returned, relevant, irrelevant, used, doubts`,
    [libraryId, JSON.stringify(keys)],
  );
}
