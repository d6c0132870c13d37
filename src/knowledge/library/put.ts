// Writes documents to a library's index. A section whose words have not changed is not indexed again. A
// partition, which is a row of `library_shelves`, holds a library's documents of one namespace and
// visibility.

import * as z from "zod/mini";
import { countedTerms } from "../../core/search/bm25.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import type { TokenScope } from "../calls/token-scope.ts";
import { type Queryable, queryRow } from "../drivers/database.ts";
import { REQUEST_LIMITS } from "../limits.ts";
import { eraseCounts } from "./counts.ts";
import { addPostings, removePostings } from "./postings.ts";
import { documentKeyField, libraryIdField, shortName, withNamespaceLimit } from "./request-fields.ts";
import { sectionsOf, termsOf } from "./sections.ts";
import {
  DOCUMENT_KINDS,
  type DocumentKey,
  type IndexedDocument,
  type SectionCounts,
  VISIBILITIES,
  type Visibility,
} from "./types.ts";

interface Partition {
  id: number;
  nextNumber: number;
}

const outlineSection = z.object({
  heading: shortName,
  under: z.optional(shortName),
  remark: z.optional(shortName),
  parts: z.array(shortName),
  text: z.union([field.anyText, z.array(field.anyText)]),
  cites: z.array(shortName),
});

const documentField = z.extend(documentKeyField, {
  visibility: z.enum(VISIBILITIES),
  revision: shortName,
  head: z.object({
    kind: z.enum(DOCUMENT_KINDS),
    title: field.name,
    source: field.longText,
    path: field.longText,
    tags: field.names(REQUEST_LIMITS.libraryTags),
    category: z.optional(field.name),
    claimLevel: z.optional(field.name),
  }),
  sections: z.array(z.object({ name: shortName, text: field.longText, cites: z.array(shortName) })),
  outline: z.optional(z.array(outlineSection)),
});

type NewSection = ReturnType<typeof sectionsOf>[number];

/** Creates the library's row if necessary, and locks it, so that a library has one writer at a time. */
export async function lockLibrary(transaction: Queryable, libraryId: string): Promise<{ epoch: string }> {
  await transaction.query("INSERT INTO libraries VALUES ($1) ON CONFLICT DO NOTHING", [libraryId]);
  return queryRow(transaction, "SELECT epoch FROM libraries WHERE id = $1 FOR NO KEY UPDATE", [libraryId]);
}

/**
 * Registers a library, and answers with its epoch. With `empties` it deletes the library's index and starts a
 * new epoch.
 */
export const libraryOpenCall = defineCall({
  name: "libraryOpen",
  needs: "write",
  input: withNamespaceLimit(z.object({ libraryId: libraryIdField, empties: z.boolean() })),
  restrictRequest: (request, token) => ({ ...request, within: token.namespaces }),
  async run({ db }, { libraryId, empties, within }): Promise<{ epoch: string }> {
    const [known] = await db.query<{ epoch: string }>("SELECT epoch FROM libraries WHERE id = $1", [
      libraryId,
    ]);
    if (known && !empties) return known;
    return db.transaction(async (transaction) => {
      const library = await lockLibrary(transaction, libraryId);
      if (!empties) return library;
      await transaction.query(
        `WITH gone AS (
         DELETE FROM library_shelves WHERE library_id = $1 AND ($2::text[] IS NULL OR namespace = ANY($2)) RETURNING id
       )
       DELETE FROM library_postings WHERE shelf_id IN (SELECT id FROM gone)`,
        [libraryId, within ?? null],
      );
      return queryRow(transaction, "UPDATE libraries SET epoch = DEFAULT WHERE id = $1 RETURNING epoch", [
        libraryId,
      ]);
    }, "long");
  },
});

/**
 * Indexes `documents`, and removes `dropped`. Those outside the token's namespaces come back as `refused`.
 * With `erases`, the dropped documents' usage counts are deleted too, and returned as `erased`.
 */
export const libraryPutCall = defineCall({
  name: "libraryPut",
  needs: "write",
  input: withNamespaceLimit(
    z.object({
      libraryId: libraryIdField,
      documents: z.array(documentField),
      dropped: z.array(documentKeyField),
      erases: z.optional(z.boolean()),
    }),
  ),
  restrictRequest: (request, token) => ({
    ...request,
    within: token.namespaces,
    documents: request.documents.map((document) => redactDocument(document, token)),
  }),
  run(
    { db },
    { libraryId, documents, dropped, erases, within },
  ): Promise<{ refused: DocumentKey[]; erased?: SectionCounts[] }> {
    const keys = [...documents, ...dropped].map(({ namespace, id }) => ({ namespace, id }));
    const isAllowed = ({ namespace }: DocumentKey): boolean => within?.includes(namespace) ?? true;
    return db.transaction(async (transaction) => {
      await lockLibrary(transaction, libraryId);
      const erased = erases
        ? await eraseCounts(transaction, libraryId, dropped.filter(isAllowed))
        : undefined;
      for (const namespace of new Set(keys.filter(isAllowed).map((key) => key.namespace))) {
        const ids = keys.filter((key) => key.namespace === namespace).map(({ id }) => id);
        // Both partitions are updated, because a document may have changed its visibility.
        for (const visibility of VISIBILITIES) {
          const inPartition = documents.filter(
            (one) => one.namespace === namespace && one.visibility === visibility,
          );
          await replaceDocuments(
            transaction,
            await partitionFor(transaction, libraryId, namespace, visibility),
            ids,
            inPartition,
          );
        }
      }
      return { refused: keys.filter((key) => !isAllowed(key)), erased };
    }, "long");
  },
});

function redactDocument(document: IndexedDocument, token: TokenScope): IndexedDocument {
  const sections = document.sections.map((section) => ({
    ...section,
    name: token.redact(section.name),
    text: token.redact(section.text),
  }));
  const outline = document.outline?.map(({ cites, ...texts }) => ({ ...token.redact(texts), cites }));
  return { ...document, head: token.redact(document.head), sections, outline };
}

async function partitionFor(
  db: Queryable,
  ...key: [libraryId: string, namespace: string, Visibility]
): Promise<Partition> {
  const columns = 'id, next_number AS "nextNumber"';
  const [known] = await db.query<Partition>(
    `SELECT ${columns} FROM library_shelves WHERE (library_id, namespace, visibility) = ($1, $2, $3)`,
    key,
  );
  const insert = `INSERT INTO library_shelves (library_id, namespace, visibility) VALUES ($1, $2, $3) RETURNING ${columns}`;
  return known ?? queryRow<Partition>(db, insert, key);
}

async function replaceDocuments(
  db: Queryable,
  partition: Partition,
  ids: readonly string[],
  documents: readonly IndexedDocument[],
): Promise<void> {
  const stored = await db.query<Pick<NewSection, "document_id" | "name" | "hash"> & { number: number }>(
    `SELECT number, document_id, name, hash FROM library_sections WHERE shelf_id = $1 AND document_id = ANY($2::text[])`,
    [partition.id, ids],
  );
  const identity = ({ document_id, name, hash }: Omit<(typeof stored)[number], "number">): string =>
    `${document_id} ${hash} ${name}`;
  const unmatched = new Map(stored.map((section) => [identity(section), section.number]));
  const [kept, added]: [(NewSection & { number: number })[], NewSection[]] = [[], []];
  for (const section of documents.flatMap(sectionsOf)) {
    const number = unmatched.get(identity(section));
    unmatched.delete(identity(section));
    if (number === undefined) added.push(section);
    else kept.push({ ...section, number });
  }
  const keptNumbers = new Set(kept.map(({ number }) => number));
  const gone = stored.map(({ number }) => number).filter((number) => !keptNumbers.has(number));

  await replaceHeads(db, partition, ids, documents);
  if (gone.length > 0) await removeSections(db, partition, gone);
  if (kept.length > 0) await updatePositions(db, partition, kept);
  if (added.length > 0) await addSections(db, partition, added);
}

async function replaceHeads(
  db: Queryable,
  partition: Partition,
  ids: readonly string[],
  documents: readonly IndexedDocument[],
): Promise<void> {
  await db.query("DELETE FROM library_documents WHERE shelf_id = $1 AND id = ANY($2::text[])", [
    partition.id,
    ids,
  ]);
  await db.query(
    `INSERT INTO library_documents SELECT $1, id, revision, head, outline
     FROM jsonb_to_recordset($2::text::jsonb) AS given (id text, revision text, head jsonb, outline jsonb)`,
    [partition.id, JSON.stringify(documents.map(({ sections, ...stored }) => stored))],
  );
}

async function removeSections(
  db: Queryable,
  partition: Partition,
  numbers: readonly number[],
): Promise<void> {
  const removed = await db.query<{ number: number; length: number; terms: string }>(
    "DELETE FROM library_sections WHERE shelf_id = $1 AND number = ANY($2::integer[]) RETURNING number, length, terms",
    [partition.id, numbers],
  );
  await removePostings(
    db,
    partition.id,
    removed.map((row) => ({ ...row, terms: countedTerms(row.terms.split(" ")) })),
  );
  await updateTotals(db, partition, -1, removed);
}

async function updatePositions(
  db: Queryable,
  partition: Partition,
  kept: readonly (NewSection & { number: number })[],
): Promise<void> {
  await db.query(
    `UPDATE library_sections AS stored SET position = given.position, cites = given.cites
     FROM jsonb_to_recordset($2::text::jsonb) AS given (number integer, position integer, cites text[])
     WHERE shelf_id = $1 AND stored.number = given.number
       AND (stored.position, stored.cites) != (given.position, given.cites)`,
    [partition.id, JSON.stringify(kept.map(({ number, position, cites }) => ({ number, position, cites })))],
  );
}

async function addSections(db: Queryable, partition: Partition, added: readonly NewSection[]): Promise<void> {
  const sections = added.map(({ words, ...section }, index) => {
    return { ...section, number: partition.nextNumber + index, ...termsOf(words) };
  });
  await db.query(
    `INSERT INTO library_sections SELECT $1, given.* FROM jsonb_to_recordset($2::text::jsonb) AS given (
       number integer, document_id text, position integer, name text, text text, cites text[], hash text,
       length integer, terms text
     )`,
    [
      partition.id,
      JSON.stringify(sections.map((section) => ({ ...section, terms: [...section.terms.keys()].join(" ") }))),
    ],
  );
  await addPostings(db, partition.id, sections);
  await updateTotals(db, partition, 1, sections);
}

async function updateTotals(
  db: Queryable,
  { id }: Partition,
  sign: 1 | -1,
  sections: readonly { length: number }[],
): Promise<void> {
  await db.query(
    `UPDATE library_shelves SET sections = sections + $2, total_length = total_length + $3,
       next_number = next_number + greatest(0, $2) WHERE id = $1`,
    [id, sign * sections.length, sign * sections.reduce((sum, { length }) => sum + length, 0)],
  );
}
