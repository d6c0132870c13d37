// Updates the private index (a local SQLite file) so that it holds exactly the library's private documents.
import { setImmediate as nextTurn } from "node:timers/promises";
import { documentKey, keyFrom } from "../../../knowledge/library/types.ts";
import type { CatalogueEntry } from "../documents/catalogue-entry.ts";
import type { Library, LibraryState } from "../library.ts";
import { readPrivateIndex, removeIfDamaged, writePrivateIndex } from "../private-index/database.ts";
import { dropDocument, indexedHashes, putDocument } from "../private-index/documents.ts";
import { deleteUnusedVectors } from "../private-index/vectors.ts";
import { documentBatches, type IndexingOptions } from "./batches.ts";

export async function indexPrivate(
  library: Library,
  state: LibraryState,
  entries: readonly CatalogueEntry[],
  options: IndexingOptions = {},
): Promise<void> {
  if (options.rebuilds) removeIfDamaged(state);
  const hashes = readPrivateIndex(state, indexedHashes) ?? new Map<string, string>();
  const present = new Set(entries.map(documentKey));
  const changed = entries.filter((one) => options.rebuilds || hashes.get(documentKey(one)) !== one.hash);
  const gone = [...hashes.keys()].filter((key) => !present.has(key));

  for (const batch of documentBatches(library, changed, options)) {
    writePrivateIndex(state, (db) => {
      for (const { document, entry } of batch) putDocument(db, document, entry.hash);
    });
    // Yield to the event loop, so that a large library does not block the daemon's other work.
    await nextTurn();
  }
  if (gone.length === 0 && changed.every(({ kind }) => kind === "trace")) return;
  writePrivateIndex(state, (db) => {
    for (const key of gone) dropDocument(db, keyFrom(key));
    deleteUnusedVectors(db);
  });
}
