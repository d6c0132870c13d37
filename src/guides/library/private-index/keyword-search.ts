// Keyword search in the private index, merged with the shared sections that the knowledge base found. BM25
// scores are comparable only within one collection, so both sets are scored here with their combined
// statistics. The private statistics never leave this machine.
import type { Sqlite } from "../../../../coord/sqlite/sqlite.ts";
import { type Postings, rank } from "../../../core/search/bm25.ts";
import { Question } from "../../../core/search/question.ts";
import { candidateCountFor } from "../../../knowledge/library/evidence.ts";
import { termsOf, wordsOf } from "../../../knowledge/library/sections.ts";
import type { FoundByWords, LibraryView, RankedEvidence } from "../../../knowledge/library/types.ts";
import { bestFirst, IN_VIEW, loadTopSections, type RankedSectionRow, viewParameter } from "./sections.ts";

type Posting = [number: number, occurrences: number, length: number];
type Totals = { sections: number; totalLength: number };

const TOTALS = `SELECT count(*) AS sections, total(length) AS totalLength FROM sections WHERE ${IN_VIEW}`;
/**
 * CROSS JOIN fixes the join order: SQLite starts from the term's postings, and does not scan every section.
 */
const POSTINGS = `SELECT number, occurrences, length FROM postings CROSS JOIN sections USING (number)
  WHERE term = ? AND ${IN_VIEW}`;

const TERM_COUNTS = `SELECT term, count(*) FROM postings CROSS JOIN sections USING (number)
  WHERE term IN (SELECT value FROM json_each(?)) AND ${IN_VIEW} GROUP BY term`;

export function countPrivateTerms(
  db: Sqlite,
  view: LibraryView,
  terms: readonly string[],
): [string, number][] {
  const statement = db.prepare<[string, string], [string, number]>(TERM_COUNTS).raw();
  return statement.all(JSON.stringify(terms), viewParameter(view));
}

export function mergePrivateByWords(
  db: Sqlite,
  { view, text, limit }: { view: LibraryView; text: string; limit: number },
  shared: FoundByWords,
): FoundByWords {
  const own = db.prepare<[string], Totals>(TOTALS).get(viewParameter(view));
  if (!own?.sections) return shared;

  const question = new Question(text);
  const statement = db.prepare<[string, string], Posting>(POSTINGS).raw();
  const ownPostings = new Map(question.terms.map((term) => [term, statement.all(term, viewParameter(view))]));
  // The ranking identifies sections by position: first the shared results, then the private sections that
  // contain a term of the question.
  const numbers = [...new Set([...ownPostings.values()].flat().map(([number]) => number))];
  const positions = new Map(numbers.map((number, index) => [number, shared.found.length + index]));
  const sharedTerms = shared.found.map((one) => termsOf(wordsOf(one.head, one.section, one.text)));
  const frequencies = new Map(shared.statistics?.frequencies);

  function postingsOf(term: string): Postings {
    const inPrivate = ownPostings.get(term) ?? [];
    const inShared = sharedTerms.flatMap(({ terms, length }, position): Posting[] => {
      const occurrences = terms.get(term);
      return occurrences ? [[position, occurrences, length]] : [];
    });
    return {
      count: inPrivate.length + (frequencies.get(term) ?? inShared.length),
      visit(each) {
        for (const posting of inShared) each(...posting);
        for (const [number, occurrences, length] of inPrivate)
          each(positions.get(number) ?? 0, occurrences, length);
      },
    };
  }
  const sections = shared.sections + own.sections;
  const sharedLength = shared.statistics?.totalLength ?? (shared.sections * own.totalLength) / own.sections;
  const collection = {
    numbers: shared.found.length + numbers.length,
    texts: sections,
    totalLength: sharedLength + own.totalLength,
    postings: new Map(question.terms.map((term) => [term, postingsOf(term)])),
  };

  const [found, ranked]: [RankedEvidence[], RankedSectionRow[]] = [[], []];
  const wanted = shared.found.length + candidateCountFor(limit);
  for (const { text: position, score, coverage: closeness } of rank(question, collection, wanted)) {
    const [evidence, number = 0] = [shared.found[position], numbers[position - shared.found.length]];
    if (evidence) found.push({ ...evidence, score, closeness });
    else ranked.push({ number, score, closeness });
  }
  return { sections, found: bestFirst([...loadTopSections(db, ranked, limit), ...found]) };
}
