// Sends a library's new, changed and deleted shared documents to one knowledge base, and removes from it any
// document that has become private.
import { batchesOf } from "../../../core/batches.ts";
import { WaysignError } from "../../../core/errors.ts";
import { listed } from "../../../core/text/text.ts";
import { documentKey, keyFrom, type LibraryIndex } from "../../../knowledge/library/library-index.ts";
import type { Listed } from "../documents/catalogue-entry.ts";
import { baseKey } from "../folder.ts";
import type { Library, Memo } from "../library.ts";
import { LIBRARY } from "../limits.ts";
import { addCounts } from "../private-index/counts.ts";
import { writePrivate } from "../private-index/database.ts";
import { documentBatches, type Indexing } from "./batches.ts";
import { holdsPrivate, privateAmong, type Sent, type SentPart, writeSent } from "./send-state.ts";

export interface IndexConnection {
  knowledge: LibraryIndex;
  address: string;
}

export class Sender {
  readonly #library: Library;
  readonly #memo: Memo;
  readonly #connection: IndexConnection;
  readonly #sent: Omit<Sent, "format">;
  readonly #options: Indexing;
  readonly #refused = new Set<string>();

  constructor(
    library: Library,
    memo: Memo,
    connection: IndexConnection,
    sent: Omit<Sent, "format">,
    options: Indexing,
  ) {
    this.#library = library;
    this.#memo = memo;
    this.#connection = connection;
    this.#sent = sent;
    this.#options = options;
  }

  /** `documents` is the whole catalogue, private documents included. Returns warnings. */
  async send(documents: readonly Listed[]): Promise<string[]> {
    const { address } = this.#connection;
    const warnings = holdsPrivate(this.#sent, documents) ? await this.takeBack(documents) : [];
    const going = documents.filter(
      ({ visibility, onlyFor }) =>
        visibility === "team" && (onlyFor ? onlyFor === baseKey(address) : this.#sent.isWhole),
    );
    await this.#sendShared(going, documents);
    // The scrub comes last, because a topic that quoted a private card has only just been replaced.
    if (this.#sent.needsScrub) await this.#scrub();
    if (this.#refused.size === 0) return warnings;
    return [...warnings, `This token may not index the namespace ${listed([...this.#refused])}.`];
  }

  /**
   * Erases private documents from the knowledge base. If the token may not write, this returns a warning and
   * does not throw, so that the search which triggered it still runs.
   */
  async takeBack(documents: readonly Listed[]): Promise<string[]> {
    const [{ knowledge, address }, { ids }, { parts }] = [this.#connection, this.#memo, this.#sent];
    try {
      if (parts.team) await this.#drop(ids.team, parts.team, privateAmong(parts.team, documents), true);
      if (parts.private) {
        await this.#drop(ids.private, parts.private, Object.keys(parts.private.hashes), true);
        await knowledge.libraryOpen({ libraryId: ids.private, empties: true });
        await knowledge.libraryTidy({ libraryId: ids.private });
        if (Object.keys(parts.private.hashes).length === 0) parts.private = undefined;
      }
    } catch (error) {
      if (!(error instanceof WaysignError && error.code === "forbidden")) throw error;
    } finally {
      this.#note();
    }
    return holdsPrivate(this.#sent, documents)
      ? [
          `Private pages are still indexed in ${address}. Search once with a token that may write to their namespaces.`,
        ]
      : [];
  }

  async #sendShared(going: readonly Listed[], documents: readonly Listed[]): Promise<void> {
    const [{ knowledge }, libraryId, sent] = [this.#connection, this.#memo.ids.team, this.#sent];
    const { rebuilds: empties = false } = this.#options;
    const before = sent.parts.team;
    if (!before && going.length === 0 && !empties) return;
    const { epoch } = await knowledge.libraryOpen({ libraryId, empties });
    const part = before?.epoch === epoch ? before : { epoch, hashes: {} };
    // A private document that is still recorded as sent is not dropped here. `withdrawPrivate` has to erase
    // it, which also removes its counts of use.
    const staying = new Set([...going.map(documentKey), ...privateAmong(part, documents)]);
    const changed = going.filter((one) => part.hashes[documentKey(one)] !== one.hash);
    const gone = Object.keys(part.hashes).filter((key) => !staying.has(key));
    if (changed.length + gone.length === 0 && part === before) return;

    // Record the documents before sending them, so that they can still be withdrawn if this process is killed
    // midway.
    for (const one of changed) part.hashes[documentKey(one)] = "";
    sent.parts.team = part;
    if (changed.some(({ kind }) => kind !== "trace")) sent.embeddedBy = undefined;
    this.#note();
    try {
      await this.#drop(libraryId, part, gone, false);
      await this.#put(libraryId, part, changed);
      if (gone.length > 0) await knowledge.libraryTidy({ libraryId });
    } finally {
      this.#note();
    }
  }

  /**
   * With `erases`, the documents' counts of use leave the knowledge base too, and move to the private index.
   */
  async #drop(libraryId: string, part: SentPart, keys: readonly string[], erases: boolean): Promise<void> {
    for (const { batch } of batchesOf(keys, LIBRARY.droppedAtOnce)) {
      this.#options.signal?.throwIfAborted();
      const request = { libraryId, documents: [], dropped: batch.map(keyFrom), erases };
      const { refused, erased = [] } = await this.#connection.knowledge.libraryPut(request);
      if (erased.length > 0) writePrivate(this.#memo, (db) => addCounts(db, erased));
      // A document whose removal was refused stays recorded, unless it has no hash: then sending it was
      // refused too, and the knowledge base never had it.
      const left = new Set(refused.map(documentKey).filter((key) => part.hashes[key]));
      const dropped = batch.filter((key) => !left.has(key));
      for (const key of dropped) delete part.hashes[key];
      if (erases && dropped.length > 0) this.#sent.needsScrub = true;
    }
  }

  async #put(libraryId: string, part: SentPart, changed: readonly Listed[]): Promise<void> {
    for (const batch of documentBatches(this.#library, changed, this.#options)) {
      const documents = batch.map(({ document }) => document);
      const { refused } = await this.#connection.knowledge.libraryPut({ libraryId, documents, dropped: [] });
      for (const { namespace } of refused) this.#refused.add(namespace);
      for (const { entry } of batch) {
        if (!this.#refused.has(entry.namespace)) part.hashes[documentKey(entry)] = entry.hash;
      }
    }
  }

  async #scrub(): Promise<void> {
    await this.#connection.knowledge.libraryTidy({ libraryId: this.#memo.ids.team, scrubs: true });
    this.#sent.needsScrub = undefined;
    this.#note();
  }

  #note(): void {
    writeSent(this.#memo, this.#connection.address, this.#sent);
  }
}
