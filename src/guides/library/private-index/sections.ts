// Reads sections from the private index, in the same form in which the knowledge base returns shared ones.
import type { Sqlite } from "../../../../coord/sqlite/sqlite.ts";
import { candidateCountFor, sectionsPerDocument } from "../../../knowledge/library/evidence.ts";
import {
  documentKey,
  type Evidence,
  type LibraryView,
  type RankedEvidence,
} from "../../../knowledge/library/types.ts";

/** A section's row number in the table `sections`, with its score. */
export type RankedSectionRow = Pick<RankedEvidence, "score" | "closeness"> & { number: number };

/** A SQL condition for the namespaces being searched. Bind the result of `viewParameter` to it. */
export const IN_VIEW = "namespace IN (SELECT value FROM json_each(?))";
export const viewParameter = ({ namespaces }: LibraryView): string => JSON.stringify(namespaces);

/**
 * Selects sections as JSON. A topic's section is withheld once a card that it cites has changed, been deleted
 * or become shared: the index then no longer has that `ID@REVISION`.
 */
const SELECT_SECTIONS = `SELECT json_object(
    'namespace', section.namespace, 'id', section.id, 'section', name, 'text', text, 'cites', json(cites),
    'head', json(head), 'visibility', 'private', 'isOwn', json('true'),
    'counts', json_object(
      'returned', ifnull(returned, 0), 'relevant', ifnull(relevant, 0), 'irrelevant', ifnull(irrelevant, 0),
      'used', ifnull(used, 0), 'doubts', ifnull(doubts, 0)
    )
  )
  FROM sections AS section JOIN documents USING (namespace, id)
    LEFT JOIN counts ON (counts.namespace, counts.id, counts.section) = (section.namespace, section.id, name)
  WHERE NOT EXISTS (
    SELECT 1 FROM json_each(cites) AS cited WHERE NOT EXISTS (
      SELECT 1 FROM documents AS card
      WHERE (card.namespace, card.id, card.revision) = (
        section.namespace, substr(value, 1, instr(value, '@') - 1), substr(value, instr(value, '@') + 1)
      )
    )
  )`;

function sectionsWhere(db: Sqlite, condition: string): (...parameters: unknown[]) => Evidence[] {
  const statement = db.prepare<unknown[], string>(`${SELECT_SECTIONS} AND ${condition} ORDER BY number`);
  statement.pluck();
  return (...parameters) => statement.all(...parameters).map((row) => JSON.parse(row) as Evidence);
}

/** All sections of a document, from the first namespace that has it. */
export function readPrivateDocument(db: Sqlite, { namespaces }: LibraryView, id: string): Evidence[] {
  const read = sectionsWhere(db, "(section.namespace, section.id) = (?, ?)");
  return namespaces.map((namespace) => read(namespace, id)).find((sections) => sections.length > 0) ?? [];
}

/**
 * Loads the top sections of `ranked`, which must be sorted best first, and limits how many come from one
 * document.
 */
export function loadTopSections(
  db: Sqlite,
  ranked: readonly RankedSectionRow[],
  limit: number,
): RankedEvidence[] {
  const read = sectionsWhere(db, "number = ?");
  const found = ranked
    .slice(0, candidateCountFor(limit))
    .flatMap(({ number, ...scores }) => read(number).map((evidence) => ({ ...evidence, ...scores })));
  const countByDocument = new Map<string, number>();
  return found.filter((evidence) => {
    const count = (countByDocument.get(documentKey(evidence)) ?? 0) + 1;
    countByDocument.set(documentKey(evidence), count);
    return count <= sectionsPerDocument(limit);
  });
}

export function bestFirst<Scored extends { score: number }>(all: readonly Scored[]): Scored[] {
  return all.toSorted((first, second) => second.score - first.score);
}
