// Reads catalogued documents from disk in batches, for the private index and for the knowledge base.

import { type Progress, progressBar } from "../../../core/terminal/progress.ts";
import { documentKey, type IndexedDocument } from "../../../knowledge/library/library-index.ts";
import type { Listed } from "../documents/catalogue-entry.ts";
import { PageFault } from "../documents/document.ts";
import { readPage } from "../documents/files.ts";
import { documentOf } from "../documents/to-indexed.ts";
import type { Library } from "../library.ts";
import { LIBRARY } from "../limits.ts";

export interface Indexing {
  /** Index every document again, even those that have not changed. */
  rebuilds?: boolean;
  progress?: Progress;
  signal?: AbortSignal;
}

type Batch = { entry: Listed; document: IndexedDocument }[];

export function* documentBatches(
  library: Library,
  entries: readonly Listed[],
  { progress, signal }: Indexing,
): Generator<Batch> {
  let [batch, chars]: [Batch, number] = [[], 0];
  for (const [index, entry] of entries.entries()) {
    const document = read(library, entry);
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
function read({ folder, redactStored }: Library, entry: Listed): IndexedDocument | undefined {
  try {
    const document = documentOf(entry.kind, entry.path, readPage(folder, entry.path), redactStored);
    return documentKey(document) === documentKey(entry) && document.visibility === entry.visibility
      ? document
      : undefined;
  } catch (error) {
    if (error instanceof PageFault) return undefined;
    throw error;
  }
}
