import * as z from "zod/mini";
import { rank } from "../../core/search/bm25.ts";
import { Question } from "../../core/search/question.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import {
  candidateCountFor,
  DOCUMENT_PRECEDENCE,
  EVIDENCE_COLUMNS,
  IN_VIEW,
  IS_SUPPORTED,
  rankedEvidence,
  viewParameters,
} from "./evidence.ts";
import { countPostings, readPostings } from "./postings.ts";
import { restrictView, viewField } from "./request-fields.ts";
import type { Evidence, FoundByWords, RankedEvidence } from "./types.ts";

interface PartitionSize {
  id: number;
  sections: number;
  totalLength: number;
  /** How many section numbers the partition has given out, including those of deleted sections. */
  numbers: number;
  /** Added to this partition's section numbers, to make them unique among all partitions in view. */
  offset: number;
}

const PARTITIONS = `SELECT id, sections, total_length AS "totalLength", next_number AS numbers,
    sum(next_number) OVER (ORDER BY id) - next_number AS offset
  FROM library_shelves AS shelf WHERE ${IN_VIEW} AND sections > 0 ORDER BY id`;

const GIVEN = `SELECT * FROM jsonb_to_recordset($4::text::jsonb)
  AS given (shelf_id integer, number integer, score float8, closeness float8)`;

/** Finds the sections that best match the words of `text`. */
export const libraryFindCall = defineCall({
  name: "libraryFind",
  needs: "read",
  input: z.object({ view: viewField, text: field.longText, limit: field.limit }),
  restrictRequest: (request, token) => restrictView(request, token),
  run({ db }, { view, text, limit }): Promise<FoundByWords> {
    return db.transaction(async (transaction) => {
      const partitions = await transaction.query<PartitionSize>(PARTITIONS, viewParameters(view));
      const total = (field: keyof PartitionSize): number =>
        partitions.reduce((sum, partition) => sum + partition[field], 0);
      const [question, sections] = [new Question(text), total("sections")];
      if (sections === 0) return { sections, found: [] };

      const offsets = new Map(partitions.map(({ id, offset }) => [id, offset]));
      const postings = await readPostings(transaction, offsets, question.terms);
      const collection = {
        numbers: total("numbers"),
        texts: sections,
        totalLength: total("totalLength"),
        postings,
      };
      const candidates = rank(question, collection, candidateCountFor(limit)).map(
        ({ text: number, score, coverage }) => {
          const partition = partitions.findLast(({ offset }) => offset <= number);
          return {
            shelf_id: partition?.id,
            number: number - (partition?.offset ?? 0),
            score,
            closeness: coverage,
          };
        },
      );
      const frequencies = [...postings].map(([term, { count }]): [string, number] => [term, count]);
      const statistics = { totalLength: collection.totalLength, frequencies };
      if (candidates.length === 0) return { sections, statistics, found: [] };
      const parameters = [...viewParameters(view), limit, JSON.stringify(candidates)];
      const found = await transaction.query<RankedEvidence>(rankedEvidence(GIVEN, limit), parameters);
      return { sections, statistics, found };
    }, "snapshot");
  },
});

/** Counts the sections in view that have each term, by which a search tells what a misspelt word stands for. */
export const libraryTermsCall = defineCall({
  name: "libraryTerms",
  needs: "read",
  input: z.object({ view: viewField, terms: field.names() }),
  restrictRequest: (request, token) => restrictView(request, token),
  async run({ db }, { view, terms }): Promise<[term: string, sections: number][]> {
    const partitions = await db.query<PartitionSize>(PARTITIONS, viewParameters(view));
    return countPostings(
      db,
      partitions.map(({ id }) => id),
      terms,
    );
  },
});

/** Gives every indexed section of one document. */
export const libraryReadCall = defineCall({
  name: "libraryRead",
  needs: "read",
  input: z.object({ view: viewField, id: field.name }),
  restrictRequest: (request, token) => restrictView(request, token),
  run({ db }, { view, id }): Promise<Evidence[]> {
    return db.query(
      `SELECT ${EVIDENCE_COLUMNS} FROM (
       SELECT shelf.* FROM library_shelves AS shelf JOIN library_documents AS document ON shelf_id = shelf.id
       WHERE ${IN_VIEW} AND document.id = $3 ORDER BY ${DOCUMENT_PRECEDENCE} LIMIT 1
     ) AS shelf JOIN library_sections AS section ON shelf_id = shelf.id AND document_id = $3
     WHERE ${IS_SUPPORTED} ORDER BY position`,
      [...viewParameters(view), id],
    );
  },
});
