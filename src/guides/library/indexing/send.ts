// Sends a library's new, changed and deleted shared documents to one knowledge base, and removes from it any
// document that has become private.
import { batchesOf } from "../../../core/batches.ts";
import { WaysignError } from "../../../core/errors.ts";
import { listed } from "../../../core/text/text.ts";
import type { LibraryIndex } from "../../../knowledge/knowledge.ts";
import { documentKey, keyFrom } from "../../../knowledge/library/types.ts";
import type { CatalogueEntry } from "../documents/catalogue-entry.ts";
import { knowledgeBaseKey } from "../folder.ts";
import type { Library, LibraryState } from "../library.ts";
import { LIBRARY } from "../limits.ts";
import { addCounts } from "../private-index/counts.ts";
import { writePrivateIndex } from "../private-index/database.ts";
import { documentBatches, type IndexingOptions } from "./batches.ts";
import {
  holdsPrivate,
  type SendState,
  type SentDocuments,
  sentAndNowPrivate,
  writeSendState,
} from "./send-state.ts";

export interface IndexConnection {
  knowledge: LibraryIndex;
  address: string;
}

/** In place of a document's hash while it is being sent. It matches no hash, so an interrupted send is repeated. */
const SEND_PENDING = "";

/**
 * `SendState` records what one knowledge base has been sent: the hash of each document, in `parts.team`.
 * `parts.private` is there only if an older waysign has sent private documents, which must be withdrawn.
 */
export class DocumentSender {
  readonly #library: Library;
  readonly #libraryState: LibraryState;
  readonly #connection: IndexConnection;
  readonly #sendState: Omit<SendState, "format">;
  readonly #options: IndexingOptions;
  readonly #refusedNamespaces = new Set<string>();

  constructor(
    library: Library,
    libraryState: LibraryState,
    connection: IndexConnection,
    sendState: Omit<SendState, "format">,
    options: IndexingOptions,
  ) {
    this.#library = library;
    this.#libraryState = libraryState;
    this.#connection = connection;
    this.#sendState = sendState;
    this.#options = options;
  }

  /** `documents` is the whole catalogue, private documents included. Returns warnings. */
  async send(documents: readonly CatalogueEntry[]): Promise<string[]> {
    const { address } = this.#connection;
    const warnings = holdsPrivate(this.#sendState, documents) ? await this.withdrawPrivate(documents) : [];
    // A document goes to the knowledge base that it was added for, or else to one that holds the whole library.
    const toSend = documents.filter(
      ({ visibility, onlyFor }) =>
        visibility === "team" && (onlyFor ? onlyFor === knowledgeBaseKey(address) : this.#sendState.isWhole),
    );
    await this.#sendShared(toSend, documents);
    // The scrub comes last, because a topic that quoted a private card has only just been replaced.
    if (this.#sendState.needsScrub) await this.#scrub();
    if (this.#refusedNamespaces.size === 0) return warnings;
    return [...warnings, `This token may not index the namespace ${listed([...this.#refusedNamespaces])}.`];
  }

  /**
   * Erases private documents from the knowledge base. If the token may not write, this returns a warning and
   * does not throw, so that the search which triggered it still runs.
   */
  async withdrawPrivate(documents: readonly CatalogueEntry[]): Promise<string[]> {
    const { knowledge, address } = this.#connection;
    const { ids } = this.#libraryState;
    const { parts } = this.#sendState;
    try {
      if (parts.team)
        await this.#drop(ids.team, parts.team, sentAndNowPrivate(parts.team, documents), { erases: true });
      if (parts.private) {
        await this.#drop(ids.private, parts.private, Object.keys(parts.private.hashes), { erases: true });
        await knowledge.libraryOpen({ libraryId: ids.private, empties: true });
        await knowledge.libraryTidy({ libraryId: ids.private });
        if (Object.keys(parts.private.hashes).length === 0) parts.private = undefined;
      }
    } catch (error) {
      if (!(error instanceof WaysignError && error.code === "forbidden")) throw error;
    } finally {
      this.#saveSendState();
    }
    return holdsPrivate(this.#sendState, documents)
      ? [
          `Private documents are still indexed in ${address}. Search once with a token that may write to their namespaces.`,
        ]
      : [];
  }

  async #sendShared(toSend: readonly CatalogueEntry[], documents: readonly CatalogueEntry[]): Promise<void> {
    const { knowledge } = this.#connection;
    const libraryId = this.#libraryState.ids.team;
    const sendState = this.#sendState;
    const { rebuilds: empties = false } = this.#options;
    const before = sendState.parts.team;
    if (!before && toSend.length === 0 && !empties) return;
    const { epoch } = await knowledge.libraryOpen({ libraryId, empties });
    // The epoch changes when the index there is emptied, and everything must then be sent again.
    const part = before?.epoch === epoch ? before : { epoch, hashes: {} };
    // A private document that is still recorded as sent is not dropped here. `withdrawPrivate` has to erase
    // it, which also removes its counts of use.
    const staying = new Set([...toSend.map(documentKey), ...sentAndNowPrivate(part, documents)]);
    const changed = toSend.filter((one) => part.hashes[documentKey(one)] !== one.hash);
    const gone = Object.keys(part.hashes).filter((key) => !staying.has(key));
    if (changed.length + gone.length === 0 && part === before) return;

    // Record the documents before sending them, so that they can still be withdrawn if this process is killed
    // midway.
    for (const one of changed) part.hashes[documentKey(one)] = SEND_PENDING;
    sendState.parts.team = part;
    // New text needs embeddings, unless it is a trace, which is a captured conversation.
    if (changed.some(({ kind }) => kind !== "trace")) sendState.embeddedBy = undefined;
    this.#saveSendState();
    try {
      await this.#drop(libraryId, part, gone, { erases: false });
      await this.#put(libraryId, part, changed);
      if (gone.length > 0) await knowledge.libraryTidy({ libraryId });
    } finally {
      this.#saveSendState();
    }
  }

  /**
   * With `erases`, the documents' counts of use leave the knowledge base too, and move to the private index.
   */
  async #drop(
    libraryId: string,
    part: SentDocuments,
    keys: readonly string[],
    { erases }: { erases: boolean },
  ): Promise<void> {
    for (const { batch } of batchesOf(keys, LIBRARY.droppedAtOnce)) {
      this.#options.signal?.throwIfAborted();
      const request = { libraryId, documents: [], dropped: batch.map(keyFrom), erases };
      const { refused, erased = [] } = await this.#connection.knowledge.libraryPut(request);
      if (erased.length > 0) writePrivateIndex(this.#libraryState, (db) => addCounts(db, erased));
      // A document whose removal was refused stays recorded, unless it has no hash: then sending it was
      // refused too, and the knowledge base never had it.
      const left = new Set(refused.map(documentKey).filter((key) => part.hashes[key]));
      const dropped = batch.filter((key) => !left.has(key));
      for (const key of dropped) delete part.hashes[key];
      if (erases && dropped.length > 0) this.#sendState.needsScrub = true;
    }
  }

  async #put(libraryId: string, part: SentDocuments, changed: readonly CatalogueEntry[]): Promise<void> {
    for (const batch of documentBatches(this.#library, changed, this.#options)) {
      const documents = batch.map(({ document }) => document);
      const { refused } = await this.#connection.knowledge.libraryPut({ libraryId, documents, dropped: [] });
      for (const { namespace } of refused) this.#refusedNamespaces.add(namespace);
      for (const { entry } of batch) {
        if (!this.#refusedNamespaces.has(entry.namespace)) part.hashes[documentKey(entry)] = entry.hash;
      }
    }
  }

  async #scrub(): Promise<void> {
    await this.#connection.knowledge.libraryTidy({ libraryId: this.#libraryState.ids.team, scrubs: true });
    this.#sendState.needsScrub = undefined;
    this.#saveSendState();
  }

  #saveSendState(): void {
    writeSendState(this.#libraryState, this.#connection.address, this.#sendState);
  }
}
