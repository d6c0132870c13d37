// Reads catalogued documents from disk in batches, for the private index and for the knowledge base.

import { type Progress, progressBar } from "../../../core/terminal/progress.ts";
import { documentKey, type IndexedDocument } from "../../../knowledge/library/types.ts";
import type { CatalogueEntry } from "../documents/catalogue-entry.ts";
import { InvalidDocument } from "../documents/document.ts";
import { readDocumentFile } from "../documents/files.ts";
import { toIndexedDocument } from "../documents/to-indexed.ts";
import type { Library } from "../library.ts";
import { LIBRARY } from "../limits.ts";

export interface IndexingOptions {
  /** Index every document again, even those that have not changed. */
  rebuilds?: boolean;
  progress?: Progress;
  signal?: AbortSignal;
}

type Batch = { entry: CatalogueEntry; document: IndexedDocument }[];

export function* documentBatches(
  library: Library,
  entries: readonly CatalogueEntry[],
  { progress, signal }: IndexingOptions,
): Generator<Batch> {
  let [batch, chars]: [Batch, number] = [[], 0];
  for (const [index, entry] of entries.entries()) {
    const document = readIfUnchanged(library, entry);
    if (document) batch.push({ entry, document });
    chars += document ? JSON.stringify(document).length : 0;
    if (batch.length === 0 || (chars < LIBRARY.batchChars && index < entries.length - 1)) continue;
    signal?.throwIfAborted();
    progress?.(`Indexing the library ${progressBar(index + 1 - batch.length, entries.length)}`);
    yield batch;
    [batch, chars] = [[], 0];
  }
}

/**
 * Returns undefined if the file has become invalid, or has changed its id or visibility, since it was
 * catalogued. The next refresh picks up that change.
 */
export function readIfUnchanged(
  { folder, redactStored }: Library,
  entry: CatalogueEntry,
): Required<IndexedDocument> | undefined {
  try {
    const document = toIndexedDocument(
      entry.kind,
      entry.path,
      readDocumentFile(folder, entry.path),
      redactStored,
    );
    return documentKey(document) === documentKey(entry) && document.visibility === entry.visibility
      ? document
      : undefined;
  } catch (error) {
    if (error instanceof InvalidDocument) return undefined;
    throw error;
  }
}
