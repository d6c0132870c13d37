// Creates the card for a source, or updates the card that the source already has.

import { createHash } from "node:crypto";
import { dirname, isAbsolute } from "node:path";
import { WaysignError } from "../../../core/errors.ts";
import { pathWithin } from "../../../core/files/paths.ts";
import { findRepository } from "../../../core/git/repository.ts";
import { derivedId } from "../../../core/hash.ts";
import { clip, oneLine } from "../../../core/text/text.ts";
import { isoTime } from "../../../core/time/duration.ts";
import { askOrigin } from "../../../core/workspace/project.ts";
import { documentKey } from "../../../knowledge/library/types.ts";
import { TITLE_CHARS_MAX } from "../../../work/tasks/limits.ts";
import type { LibraryCatalogue } from "../catalogue.ts";
import { hashOfSourceText, isOnlyByModel, isOutdated, parseLibraryCard } from "../documents/card.ts";
import { LibraryDocument } from "../documents/document.ts";
import { existingTarget, newTarget, writeDocumentFile } from "../documents/files.ts";
import { deriveDocumentId, LIBRARY_FORMAT } from "../folder.ts";
import { otherProjectsServer } from "../indexing/other-knowledge-bases.ts";
import type { Library } from "../library.ts";
import { LIBRARY } from "../limits.ts";
import { isProviderError } from "../providers/call.ts";
import type { Provider } from "../providers/provider.ts";
import { type LibraryCardLabels, setLabels, storedName } from "./edit.ts";
import { type CardSource, copySourceIntoCard } from "./from-source.ts";
import { completeByModel, describeByModel } from "./written-by-model.ts";

export interface SaveCardOptions extends LibraryCardLabels {
  namespace: string;
}

export interface SavedCard {
  outcome: "added" | "updated" | "unchanged";
  id: string;
  path: string;
  isComplete: boolean;
}

export class CardSaver {
  readonly #library: Library;
  readonly #paths: Map<string, string>;
  /** The ids of all private documents, and the hashes of private cards' source texts. */
  readonly #privateIdsAndHashes: Set<string>;
  readonly #otherProjectsServer: string | undefined;
  /** The origin of each repository seen so far, by its git folder, so that git is asked only once. */
  readonly #origins = new Map<string, string>();
  readonly #warn: (message: string) => void;
  #isWriterDown = false;

  constructor(library: Library, catalogue: LibraryCatalogue, warn: (message: string) => void) {
    this.#library = library;
    this.#paths = new Map(catalogue.documents.map((entry) => [documentKey(entry), entry.path]));
    const privateEntries = catalogue.documents.filter(({ visibility }) => visibility === "private");
    this.#privateIdsAndHashes = new Set(
      privateEntries.flatMap(({ id, sourceTextHash = id }) => [id, sourceTextHash]),
    );
    this.#otherProjectsServer = otherProjectsServer(library);
    this.#warn = warn;
  }

  async save(raw: CardSource, cardOptions: SaveCardOptions): Promise<SavedCard> {
    const { folder } = this.#library;
    const source = this.#redacted(raw);
    const key = {
      namespace: cardOptions.namespace,
      id: deriveDocumentId("card", this.#stableAddress(raw.address)),
    };
    const known = this.#paths.get(documentKey(key));
    const { path, existing } = known
      ? existingTarget(folder, known)
      : newTarget(folder, "card", key, source.title);
    const document = existing ?? newCard(key, source);
    const before = existing?.toString();

    const hash = hashOfSource(source);
    if (document.field("source_hash") !== hash) await this.#updateSource(document, source, hash);
    this.#copySourceLabels(document, source);
    if (!existing && this.#isPrivateAlready(key.id, document)) document.setFields({ visibility: "private" });
    if (!existing && !cardOptions.visibility) this.#makePrivateIfServerIsForeign(document);
    setLabels(document, cardOptions, this.#library.redact);
    if (parseLibraryCard(document).authored.length === 0 || (isOutdated(document) && isOnlyByModel(document)))
      await this.#withWriter((writer) => completeByModel(writer, document, this.#library.redact));

    const card = {
      id: key.id,
      path,
      isComplete: parseLibraryCard(document).missing.length === 0 && !isOutdated(document),
    };
    if (document.toString() === before) return { outcome: "unchanged", ...card };
    writeDocumentFile(folder, path, document);
    this.#paths.set(documentKey(key), path);
    return { outcome: existing ? "updated" : "added", ...card };
  }

  /**
   * True if a private card has the same id or the same source text. A source gets a new card when it is
   * renamed or added to another namespace, and that card must not publish it.
   */
  #isPrivateAlready(id: string, document: LibraryDocument): boolean {
    return (
      this.#privateIdsAndHashes.has(id) ||
      this.#privateIdsAndHashes.has(hashOfSourceText(parseLibraryCard(document)) ?? id)
    );
  }

  /**
   * Makes a new card private if sharing it would send it to a server that this project does not use. One
   * library serves all projects, and a card added in a personal project must not reach another project's team
   * unasked.
   */
  #makePrivateIfServerIsForeign(document: LibraryDocument): void {
    if (!this.#otherProjectsServer || document.field("visibility") === "private") return;
    document.setFields({ visibility: "private" });
    this.#warn(
      `New cards are private here, since shared ones would go to ${this.#otherProjectsServer}, which this project ` +
        "does not use. To share one, add --visibility team.",
    );
  }

  async #updateSource(document: LibraryDocument, source: CardSource, hash: string): Promise<void> {
    const description =
      source.image &&
      (await this.#withWriter((writer) => describeByModel(writer, source, this.#library.redact)));
    const sections = [...source.sections, ...(description ? [description] : [])];
    if (sections.length === 0) throw noTextError(source);
    if (parseLibraryCard(document).authored.length > 0) document.setFields({ outdated: "true" });
    copySourceIntoCard(document, { ...source, sections });
    // If the writer model was unavailable for an image, the hash is left out, so that the next `library add`
    // tries to describe the image again.
    const isFullyRead = !(source.image && this.#isWriterDown);
    document.setFields({ source_address: source.address, source_hash: isFullyRead ? hash : undefined });
  }

  /**
   * Copies the source's own tags and `visibility: private` to the card, but only when they have changed in
   * the source. Otherwise adding it again would undo what somebody has since chosen for the card.
   */
  #copySourceLabels(document: LibraryDocument, { tags = [], isPrivate }: CardSource): void {
    const labels: LibraryCardLabels = { tags, visibility: isPrivate ? "private" : undefined };
    const hash = tags.length > 0 || isPrivate ? derivedId(8, JSON.stringify(labels)) : "";
    if (document.field("labels_hash") === hash) return;
    setLabels(document, labels, this.#library.redact);
    document.setFields({ labels_hash: hash || undefined });
  }

  /**
   * Runs `work` with the writer model, if one is set. A provider's error is only a warning. After a lasting
   * one the remaining cards skip the model, so that they do not each wait for the same error.
   */
  async #withWriter<T>(work: (writer: Provider) => Promise<T>): Promise<T | undefined> {
    const { writer } = this.#library.providers;
    try {
      return writer && !this.#isWriterDown ? await work(writer) : undefined;
    } catch (error) {
      if (!isProviderError(error)) throw error;
      this.#isWriterDown = error.details.lasting === true;
      this.#warn(`${error.message} Cards hold only their sources until they are added again.`);
      return undefined;
    }
  }

  #redacted(source: CardSource): CardSource {
    const { redact } = this.#library;
    const sections = source.sections.map(({ headings, locator, text }) => ({
      headings: headings.map(redact),
      locator,
      text: redact(text),
    }));
    return {
      ...source,
      address: oneLine(redact(source.address)),
      title: clip(oneLine(redact(source.title)), TITLE_CHARS_MAX),
      sections: sections.filter(({ text }) => text.trim()),
      tags: source.tags?.slice(0, LIBRARY.tags).map((tag) => storedName(redact, tag)),
      author: source.author && storedName(redact, source.author),
      published: source.published && storedName(redact, source.published),
    };
  }

  /**
   * The address from which a card's id is derived. A file in a git repository is identified by the
   * repository's origin and its path inside it, so that it has one card for all worktrees and clones.
   */
  #stableAddress(address: string): string {
    const { env } = this.#library.workspace.caller;
    const existing = isAbsolute(address) ? findRepository(dirname(address), {}) : undefined;
    if (!existing) return address;
    const origin =
      this.#origins.get(existing.commonDir) ?? askOrigin({ ...existing, env }) ?? existing.commonDir;
    this.#origins.set(existing.commonDir, origin);
    return `${origin}:${pathWithin(existing.worktree, address)}`;
  }
}

function newCard({ id, namespace }: { id: string; namespace: string }, source: CardSource): LibraryDocument {
  const document = new LibraryDocument(source.title);
  document.setFields({
    format: String(LIBRARY_FORMAT),
    id,
    source_type: source.type,
    source_address: source.address,
    category: source.type,
    tags: [],
    namespace,
    visibility: "team",
    added: isoTime(Date.now()),
  });
  return document;
}

function hashOfSource({ title, sections, image }: CardSource): string {
  const picture = image ? createHash("sha256").update(image.bytes).digest("hex") : "";
  return derivedId(16, title, JSON.stringify(sections), picture);
}

function noTextError({ noTextReason }: CardSource): WaysignError {
  return new WaysignError("bad_input", {
    message: noTextReason?.reason ?? "it has no text",
    next: noTextReason?.next ?? "",
  });
}
