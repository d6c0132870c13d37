// Stores sections' embeddings and searches them with pgvector. The search is exact and uses no approximate
// index, so filtering by view can never hide the nearest section.

import * as z from "zod/mini";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import { type Database, SCHEMA } from "../drivers/database.ts";
import { requireExtension } from "../schema/prerequisites.ts";
import { candidateCountFor, IN_VIEW, rankedEvidence, viewParameters } from "./evidence.ts";
import { lockLibrary } from "./put.ts";
import {
  libraryIdField,
  restrictView,
  shortName,
  vectorField,
  viewField,
  withNamespaceLimit,
} from "./request-fields.ts";
import type { RankedEvidence, SectionText } from "./types.ts";

const EXTENSION = "vector";

const arrayText = (values: readonly number[]): string => `{${values.join()}}`;

/**
 * Gives the schema that holds pgvector, and installs the extension if necessary. Hosted servers keep
 * extensions in a separate schema, which is not on waysign's search path.
 */
async function vectorSchema(db: Database): Promise<string> {
  const [found] = await db.query<{ schema: string }>(
    "SELECT extnamespace::regnamespace::text AS schema FROM pg_extension WHERE extname = $1",
    [EXTENSION],
  );
  if (found) return found.schema;
  await db.transaction((transaction) => requireExtension(transaction, EXTENSION));
  return SCHEMA;
}

/** Finds the sections whose vectors are nearest to an embedding, by cosine distance. */
export const libraryNearestCall = defineCall({
  name: "libraryNearest",
  needs: "read",
  input: z.object({
    view: viewField,
    embedding: z.object({ model: field.name, values: vectorField }),
    limit: field.limit,
  }),
  restrictRequest: (request, token) => restrictView(request, token),
  async run({ db }, { view, embedding: { model, values }, limit }): Promise<RankedEvidence[]> {
    const schema = await vectorSchema(db);
    const distance = `${schema}.cosine_distance(embedding::${schema}.vector, (SELECT $5::text::real[]::${schema}.vector))`;
    const candidates = `SELECT *, score AS closeness FROM (
      SELECT shelf_id, number, 1 - ${distance} AS score
      FROM library_shelves AS shelf JOIN library_sections AS section ON shelf_id = shelf.id
        JOIN library_vectors AS vectors ON (vectors.library_id, vectors.hash) = (shelf.library_id, section.hash)
      WHERE ${IN_VIEW} AND model = $4 AND cardinality(embedding) = $6
      ORDER BY score DESC LIMIT $7
    ) AS nearest WHERE score != 'NaN'`;
    const parameters = [
      ...viewParameters(view),
      limit,
      model,
      arrayText(values),
      values.length,
      candidateCountFor(limit),
    ];
    return db.query(rankedEvidence(candidates, limit), parameters);
  },
});

/**
 * Lists the sections that have no vector of this model yet, in the order of their hashes, starting after the
 * hash `after`. Traces are never embedded.
 */
export const libraryUnembeddedCall = defineCall({
  name: "libraryUnembedded",
  needs: "write",
  input: withNamespaceLimit(
    z.object({
      libraryId: libraryIdField,
      model: field.name,
      dimensions: z.int32(),
      after: field.name,
      limit: field.limit,
    }),
  ),
  restrictRequest: (request, token) => ({ ...request, within: token.namespaces }),
  async run({ db }, { libraryId, within, model, dimensions, after, limit }): Promise<SectionText[]> {
    // Fail now if pgvector is missing, before the caller pays for embeddings that could not be searched.
    await vectorSchema(db);
    return db.query(
      `SELECT DISTINCT ON (hash) hash, concat_ws(E'\\n', head ->> 'title', name, text) AS text
     FROM library_sections AS section JOIN library_shelves AS shelf ON shelf.id = section.shelf_id
       JOIN library_documents AS document ON (document.shelf_id, document.id) = (shelf.id, document_id)
     WHERE library_id = $1 AND ($2::text[] IS NULL OR namespace = ANY($2)) AND head ->> 'kind' != 'trace' AND hash > $5
       AND NOT EXISTS (
         SELECT FROM library_vectors AS vectors
         WHERE (vectors.library_id, vectors.hash, model) = ($1, section.hash, $3) AND cardinality(embedding) = $4
       )
     ORDER BY hash LIMIT $6`,
      [libraryId, within ?? null, model, dimensions, after, limit],
    );
  },
});

/** Stores vectors, each under the hash of its section's words. */
export const libraryEmbedCall = defineCall({
  name: "libraryEmbed",
  needs: "write",
  input: z.object({
    libraryId: libraryIdField,
    model: field.name,
    vectors: z.array(z.object({ hash: shortName, values: vectorField })),
  }),
  run({ db }, { libraryId, model, vectors }): Promise<object> {
    return db.transaction(async (transaction) => {
      await lockLibrary(transaction, libraryId);
      await transaction.query(
        `INSERT INTO library_vectors SELECT DISTINCT ON (hash) $1, hash, $2, embedding::real[]
       FROM unnest($3::text[], $4::text[]) AS given (hash, embedding)
       ON CONFLICT (library_id, hash, model) DO UPDATE SET embedding = excluded.embedding`,
        [libraryId, model, vectors.map(({ hash }) => hash), vectors.map(({ values }) => arrayText(values))],
      );
      return {};
    });
  },
});

/**
 * Deletes the vectors of sections that are gone, and with `model` also those of every other model. With
 * `scrubs`, deleted text is removed from an embedded database's files too.
 */
export const libraryTidyCall = defineCall({
  name: "libraryTidy",
  needs: "write",
  input: z.object({
    libraryId: libraryIdField,
    model: z.optional(field.name),
    scrubs: z.optional(z.boolean()),
  }),
  async run({ db }, { libraryId, model, scrubs }): Promise<object> {
    await db.query(
      `DELETE FROM library_vectors AS vectors WHERE library_id = $1
       AND (model != $2 OR NOT EXISTS (SELECT FROM library_sections WHERE hash = vectors.hash))`,
      [libraryId, model ?? null],
    );
    if (scrubs) await db.scrub?.("library");
    return {};
  },
});
