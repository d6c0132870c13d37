// The calls with which a document is read whose file is on another machine.
import * as z from "zod/mini";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import { REQUEST_LIMITS } from "../limits.ts";
import { DOCUMENT_PRECEDENCE, IN_VIEW, IS_SUPPORTED, viewParameters } from "./evidence.ts";
import { restrictView, viewField } from "./request-fields.ts";
import type { DocumentKey, OutlineSection } from "./types.ts";

export type TitledDocument = DocumentKey & { title: string };

const DOCUMENTS = "library_shelves AS shelf JOIN library_documents AS document ON shelf_id = shelf.id";

/**
 * Gives the outline of the document that `libraryRead` reads, and withholds the same sections. It is empty if
 * an older client has indexed the document.
 */
export const libraryOutlineCall = defineCall({
  name: "libraryOutline",
  needs: "read",
  input: z.object({ view: viewField, id: field.name }),
  restrictRequest: (request, token) => restrictView(request, token),
  async run({ db }, { view, id }): Promise<OutlineSection[]> {
    const rows = await db.query<{ entry: OutlineSection }>(
      `SELECT entry FROM (
         SELECT shelf_id, outline FROM ${DOCUMENTS}
         WHERE ${IN_VIEW} AND document.id = $3 ORDER BY ${DOCUMENT_PRECEDENCE} LIMIT 1
       ) AS chosen, jsonb_array_elements(outline) WITH ORDINALITY AS listed (entry, position),
       LATERAL (SELECT chosen.shelf_id, ARRAY(SELECT jsonb_array_elements_text(entry -> 'cites')) AS cites) AS section
       WHERE ${IS_SUPPORTED} ORDER BY position`,
      [...viewParameters(view), id],
    );
    return rows.map(({ entry }) => entry);
  },
});

/** Gives the titles of those of these documents that are in view. */
export const libraryTitlesCall = defineCall({
  name: "libraryTitles",
  needs: "read",
  input: z.object({ view: viewField, ids: field.names(REQUEST_LIMITS.rows) }),
  restrictRequest: (request, token) => restrictView(request, token),
  run: ({ db }, { view, ids }): Promise<TitledDocument[]> =>
    db.query(
      `SELECT DISTINCT ON (document.id) document.id, namespace, head ->> 'title' AS title FROM ${DOCUMENTS}
       WHERE ${IN_VIEW} AND document.id = ANY($3::text[]) ORDER BY document.id, ${DOCUMENT_PRECEDENCE}`,
      [...viewParameters(view), ids],
    ),
});
