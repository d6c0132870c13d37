// Adds documents to the private index, and removes them.
import type { Sqlite } from "../../../../coord/sqlite/sqlite.ts";
import { sectionsOf, termsOf } from "../../../knowledge/library/sections.ts";
import { type DocumentKey, documentKey, type IndexedDocument } from "../../../knowledge/library/types.ts";

/** The hash that each document had when it was indexed, by the document's key. */
export function indexedHashes(db: Sqlite): Map<string, string> {
  const rows = db
    .prepare<[], DocumentKey & { hash: string }>("SELECT namespace, id, hash FROM documents")
    .all();
  return new Map(rows.map((row) => [documentKey(row), row.hash]));
}

export function dropDocument(db: Sqlite, { namespace, id }: DocumentKey): void {
  db.prepare("DELETE FROM documents WHERE (namespace, id) = (?, ?)").run(namespace, id);
}

export function putDocument(db: Sqlite, document: IndexedDocument, documentHash: string): void {
  const { namespace, id, revision, head } = document;
  dropDocument(db, document);
  db.prepare("INSERT INTO documents VALUES (?, ?, ?, ?, ?)").run(
    namespace,
    id,
    revision,
    JSON.stringify(head),
    documentHash,
  );
  const addSection = db.prepare("INSERT INTO sections VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)");
  const addPosting = db.prepare("INSERT INTO postings VALUES (?, ?, ?)");
  for (const { name, text, cites, hash, words } of sectionsOf(document)) {
    const { length, terms } = termsOf(words);
    const { lastInsertRowid } = addSection.run(
      namespace,
      id,
      length,
      hash,
      name,
      JSON.stringify(cites),
      text,
    );
    for (const [term, occurrences] of terms) addPosting.run(term, lastInsertRowid, occurrences);
  }
}
