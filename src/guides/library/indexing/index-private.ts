// Updates the private index (a local SQLite file) so that it holds exactly the library's private documents.
import { setImmediate as nextTurn } from "node:timers/promises";
import { documentKey, keyFrom } from "../../../knowledge/library/library-index.ts";
import type { Listed } from "../documents/catalogue-entry.ts";
import type { Library, Memo } from "../library.ts";
import { readPrivate, removeIfDamaged, writePrivate } from "../private-index/database.ts";
import { dropDocument, indexedHashes, putDocument } from "../private-index/documents.ts";
import { tidyVectors } from "../private-index/vectors.ts";
import { documentBatches, type Indexing } from "./batches.ts";

export async function indexPrivate(
  library: Library,
  memo: Memo,
  pages: readonly Listed[],
  options: Indexing = {},
): Promise<void> {
  if (options.rebuilds) removeIfDamaged(memo);
  const hashes = readPrivate(memo, indexedHashes) ?? new Map<string, string>();
  const present = new Set(pages.map(documentKey));
  const changed = pages.filter((one) => options.rebuilds || hashes.get(documentKey(one)) !== one.hash);
  const gone = [...hashes.keys()].filter((key) => !present.has(key));

  for (const batch of documentBatches(library, changed, options)) {
    writePrivate(memo, (db) => {
      for (const { document, entry } of batch) putDocument(db, document, entry.hash);
    });
    // Yield to the event loop, so that a large library does not block the daemon's other work.
    await nextTurn();
  }
  if (gone.length === 0 && changed.every(({ kind }) => kind === "trace")) return;
  writePrivate(memo, (db) => {
    for (const key of gone) dropDocument(db, keyFrom(key));
    tidyVectors(db);
  });
}
