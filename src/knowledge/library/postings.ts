// The library's inverted index. A posting is three 16-bit numbers: a section's position in its block, how
// often the section contains the term, and the section's length. That is enough to rank every section that
// contains a word without reading any of them.
import type { Postings } from "../../core/search/bm25.ts";
import type { Queryable } from "../drivers/database.ts";

export interface SectionTerms {
  number: number;
  length: number;
  terms: ReadonlyMap<string, number>;
}

interface PostingsRow {
  term: string;
  block: number;
  postings: Buffer;
}

/** Postings travel as base64, which both database drivers transfer several times faster than bytea. */
type EncodedRow = Omit<PostingsRow, "postings"> & { postings: string };

/**
 * A row holds one term's postings for this many sections, so that a full row still fits one PostgreSQL page.
 */
const BLOCK_SECTIONS = 1024;
const POSTING_BYTES = 6;
const UINT16_MAX = 0xffff;

const GIVEN = "jsonb_to_recordset($2::text::jsonb) AS given (term text, block integer, postings text)";
const IS_GIVEN =
  'stored.shelf_id = $1 AND stored.term = given.term COLLATE "C" AND stored.block = given.block';

const blockOf = (number: number): number => Math.floor(number / BLOCK_SECTIONS);
const decode = (row: EncodedRow): Buffer => Buffer.from(row.postings, "base64");

function asJson(rows: readonly PostingsRow[]): string {
  return JSON.stringify(rows.map((row) => ({ ...row, postings: row.postings.toString("base64") })));
}

function pack(values: readonly number[]): Buffer {
  const bytes = Buffer.allocUnsafe(values.length * 2);
  for (const [index, value] of values.entries()) bytes.writeUInt16LE(Math.min(value, UINT16_MAX), index * 2);
  return bytes;
}

function rowsOf(sections: readonly SectionTerms[]): PostingsRow[] {
  const rows = new Map<string, { term: string; block: number; values: number[] }>();
  for (const { number, length, terms } of sections) {
    const block = blockOf(number);
    for (const [term, occurrences] of terms) {
      const key = `${block} ${term}`;
      const row = rows.get(key) ?? { term, block, values: [] };
      rows.set(key, row);
      row.values.push(number % BLOCK_SECTIONS, occurrences, length);
    }
  }
  return [...rows.values()].map(({ term, block, values }) => ({ term, block, postings: pack(values) }));
}

/** The rows are inserted in the order of the index, so that each of its pages is read and written only once. */
export async function addPostings(
  db: Queryable,
  shelfId: number,
  sections: readonly SectionTerms[],
): Promise<void> {
  await db.query(
    `INSERT INTO library_postings AS stored SELECT $1, term, block, decode(postings, 'base64') FROM ${GIVEN}
     ORDER BY term COLLATE "C"
     ON CONFLICT (shelf_id, term, block) DO UPDATE SET postings = stored.postings || excluded.postings`,
    [shelfId, asJson(rowsOf(sections))],
  );
}

export async function removePostings(
  db: Queryable,
  shelfId: number,
  sections: readonly SectionTerms[],
): Promise<void> {
  const gone = new Set(sections.map(({ number }) => number));
  const taken = await db.query<EncodedRow>(
    `DELETE FROM library_postings AS stored USING ${GIVEN} WHERE ${IS_GIVEN}
     RETURNING stored.term, stored.block, encode(stored.postings, 'base64') AS postings`,
    [shelfId, asJson(rowsOf(sections))],
  );
  const left = taken.flatMap((row): PostingsRow[] => {
    const kept: number[] = [];
    visit(decode(row), 0, (place, occurrences, length) => {
      if (!gone.has(row.block * BLOCK_SECTIONS + place)) kept.push(place, occurrences, length);
    });
    return kept.length > 0 ? [{ ...row, postings: pack(kept) }] : [];
  });
  await db.query(
    `INSERT INTO library_postings SELECT $1, term, block, decode(postings, 'base64') FROM ${GIVEN}`,
    [shelfId, asJson(left)],
  );
}

function visit(bytes: Buffer, first: number, each: Parameters<Postings["visit"]>[0]): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 0; at < bytes.length; at += POSTING_BYTES)
    each(first + view.getUint16(at, true), view.getUint16(at + 2, true), view.getUint16(at + 4, true));
}

/**
 * `offsets` maps each partition's id to its first number, so that the sections of several partitions are
 * numbered as one collection.
 */
export async function readPostings(
  db: Queryable,
  offsets: ReadonlyMap<number, number>,
  terms: readonly string[],
): Promise<Map<string, Postings>> {
  const rows = await db.query<EncodedRow & { shelfId: number }>(
    `SELECT shelf_id AS "shelfId", term, block, encode(postings, 'base64') AS postings
     FROM library_postings WHERE shelf_id = ANY($1::integer[]) AND term = ANY($2::text[])`,
    [[...offsets.keys()], terms],
  );
  return new Map(
    terms.map((term) => {
      const blocks = rows
        .filter((row) => row.term === term)
        .map((row) => ({
          bytes: decode(row),
          first: (offsets.get(row.shelfId) ?? 0) + row.block * BLOCK_SECTIONS,
        }));
      const postings: Postings = {
        count: blocks.reduce((sum, { bytes }) => sum + bytes.length / POSTING_BYTES, 0),
        visit(each) {
          for (const { bytes, first } of blocks) visit(bytes, first, each);
        },
      };
      return [term, postings];
    }),
  );
}

/** How many sections of these partitions have each term. A term that none has is left out. */
export async function countPostings(
  db: Queryable,
  shelfIds: readonly number[],
  terms: readonly string[],
): Promise<[term: string, sections: number][]> {
  const rows = await db.query<{ term: string; bytes: number }>(
    `SELECT term, sum(length(postings)) AS bytes FROM library_postings
     WHERE shelf_id = ANY($1::integer[]) AND term = ANY($2::text[]) GROUP BY term`,
    [shelfIds, terms],
  );
  return rows.map(({ term, bytes }) => [term, bytes / POSTING_BYTES]);
}
