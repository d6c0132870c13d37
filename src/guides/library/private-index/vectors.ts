// Stores and searches the embeddings of private sections, as 32-bit floats. As in the knowledge base, a
// search compares the query with every vector: there is no approximate index.
import type { Sqlite } from "../../../../coord/sqlite/sqlite.ts";
import type { RequestOf } from "../../../knowledge/knowledge.ts";
import type { RankedEvidence, SectionText } from "../../../knowledge/library/types.ts";
import { bestFirst, IN_VIEW, loadTopSections, type RankedSectionRow, viewParameter } from "./sections.ts";

const BYTES_PER_VALUE = Float32Array.BYTES_PER_ELEMENT;

/**
 * The sections that lack a vector from this model, in order of hash, starting after the hash `after`. Traces
 * are never embedded. Without `dimensions`, a stored vector of any length counts.
 */
export function sectionsWithoutVector(
  db: Sqlite,
  { model, dimensions, after, limit }: { model: string; dimensions?: number; after: string; limit: number },
): SectionText[] {
  return db
    .prepare<unknown[], SectionText>(
      `SELECT section.hash, concat_ws(char(10), head ->> 'title', name, text) AS text
       FROM documents CROSS JOIN sections AS section USING (namespace, id)
       WHERE head ->> 'kind' != 'trace' AND section.hash > ?
         AND section.hash NOT IN (SELECT hash FROM vectors WHERE model = ? AND length(embedding) = ifnull(?, length(embedding)))
       GROUP BY section.hash ORDER BY section.hash LIMIT +?`,
    )
    .all(after, model, dimensions ? dimensions * BYTES_PER_VALUE : null, limit);
}

export function storeVectors(
  db: Sqlite,
  { model, vectors }: Omit<RequestOf<"libraryEmbed">, "libraryId">,
): void {
  const store = db.prepare("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)");
  for (const { hash, values } of vectors)
    store.run(hash, model, Buffer.from(Float32Array.from(values).buffer));
}

export function deleteUnusedVectors(db: Sqlite): void {
  db.exec("DELETE FROM vectors WHERE hash NOT IN (SELECT hash FROM sections)");
}

export function findNearest(
  db: Sqlite,
  { view, embedding: { model, values }, limit }: RequestOf<"libraryNearest">,
): RankedEvidence[] {
  const rows = db
    .prepare<unknown[], { number: number; embedding: Buffer }>(
      `SELECT number, embedding FROM sections JOIN vectors USING (hash)
       WHERE ${IN_VIEW} AND model = ? AND length(embedding) = ?`,
    )
    .iterate(viewParameter(view), model, values.length * BYTES_PER_VALUE);
  const ranked: RankedSectionRow[] = [];
  for (const { number, embedding } of rows) {
    // The bytes are copied, because a Float32Array needs 4-byte alignment, which the row's buffer may not
    // have.
    const score = cosine(values, new Float32Array(Uint8Array.from(embedding).buffer));
    if (!Number.isNaN(score)) ranked.push({ number, score, closeness: score });
  }
  return loadTopSections(db, bestFirst(ranked), limit);
}

function cosine(first: readonly number[], second: Float32Array): number {
  let [product, firstSquares, secondSquares] = [0, 0, 0];
  for (let index = 0; index < first.length; index++) {
    const one = first[index] ?? 0;
    const other = second[index] ?? 0;
    product += one * other;
    firstSquares += one * one;
    secondSquares += other * other;
  }
  return product / Math.sqrt(firstSquares * secondSquares);
}
