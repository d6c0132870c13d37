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
import { documentKey } from "../../../knowledge/library/library-index.ts";
import { TITLE_CHARS_MAX } from "../../../work/tasks/limits.ts";
import type { Catalogue } from "../catalogue.ts";
import { cardOf, hashOfSourceText, isOnlyByModel, isOutdated } from "../documents/card.ts";
import { Page } from "../documents/document.ts";
import { placeOf, placeOfNew, writePage } from "../documents/files.ts";
import { LIBRARY_FORMAT, pageId } from "../folder.ts";
import { otherProjectsServer } from "../indexing/other-bases.ts";
import type { Library } from "../library.ts";
import { LIBRARY } from "../limits.ts";
import { isProviderFault } from "../providers/call.ts";
import type { Provider } from "../providers/provider.ts";
import { type Labels, setLabels, storedName } from "./edit.ts";
import { type CardSource, putSource } from "./from-source.ts";
import { completeByModel, describeByModel } from "./written-by-model.ts";

export interface Filing extends Labels {
  namespace: string;
}

export interface Filed {
  outcome: "added" | "updated" | "unchanged";
  id: string;
  path: string;
  isComplete: boolean;
}

export class CardFiler {
  readonly #library: Library;
  readonly #paths: Map<string, string>;
  /** The ids of all private documents, and the hashes of private cards' source texts. */
  readonly #private: Set<string>;
  readonly #otherProjectsServer: string | undefined;
  /** The origin of each repository seen so far, by its git folder, so that git is asked only once. */
  readonly #origins = new Map<string, string>();
  readonly #warn: (message: string) => void;
  #isWriterDown = false;

  constructor(library: Library, catalogue: Catalogue, warn: (message: string) => void) {
    this.#library = library;
    this.#paths = new Map(catalogue.documents.map((entry) => [documentKey(entry), entry.path]));
    const hidden = catalogue.documents.filter(({ visibility }) => visibility === "private");
    this.#private = new Set(hidden.flatMap(({ id, sourceTextHash = id }) => [id, sourceTextHash]));
    this.#otherProjectsServer = otherProjectsServer(library);
    this.#warn = warn;
  }

  async file(raw: CardSource, filing: Filing): Promise<Filed> {
    const { folder } = this.#library;
    const source = this.#redacted(raw);
    const key = { namespace: filing.namespace, id: pageId("card", this.#lastingAddress(raw.address)) };
    const known = this.#paths.get(documentKey(key));
    const { path, found } = known ? placeOf(folder, known) : placeOfNew(folder, "card", key, source.title);
    const page = found ?? newCard(key, source);
    const before = found?.toString();

    const hash = hashOf(source);
    if (page.field("source_hash") !== hash) await this.#putSource(page, source, hash);
    this.#putLabels(page, source);
    if (!found && this.#isPrivateAlready(key.id, page)) page.setFields({ visibility: "private" });
    if (!found && !filing.visibility) this.#keepFromOtherProjects(page);
    setLabels(page, filing, this.#library.redact);
    if (cardOf(page).written.length === 0 || (isOutdated(page) && isOnlyByModel(page)))
      await this.#withWriter((writer) => completeByModel(writer, page, this.#library.redact));

    const card = { id: key.id, path, isComplete: cardOf(page).missing.length === 0 && !isOutdated(page) };
    if (page.toString() === before) return { outcome: "unchanged", ...card };
    writePage(folder, path, page);
    this.#paths.set(documentKey(key), path);
    return { outcome: found ? "updated" : "added", ...card };
  }

  /**
   * True if a private card has the same id or the same source text. A source gets a new card when it is
   * renamed or added to another namespace, and that card must not publish it.
   */
  #isPrivateAlready(id: string, page: Page): boolean {
    return this.#private.has(id) || this.#private.has(hashOfSourceText(cardOf(page)) ?? id);
  }

  /**
   * Makes a new card private if sharing it would send it to a server that this project does not use. One
   * library serves all projects, and a card added in a personal project must not reach another project's team
   * unasked.
   */
  #keepFromOtherProjects(page: Page): void {
    if (!this.#otherProjectsServer || page.field("visibility") === "private") return;
    page.setFields({ visibility: "private" });
    this.#warn(
      `New cards are private here, since shared ones would go to ${this.#otherProjectsServer}, which this project ` +
        "does not use. To share one, add --visibility team.",
    );
  }

  async #putSource(page: Page, source: CardSource, hash: string): Promise<void> {
    const description =
      source.image &&
      (await this.#withWriter((writer) => describeByModel(writer, source, this.#library.redact)));
    const sections = [...source.sections, ...(description ? [description] : [])];
    if (sections.length === 0) throw withoutText(source);
    if (cardOf(page).written.length > 0) page.setFields({ outdated: "true" });
    putSource(page, { ...source, sections });
    // If the writer model was unavailable for an image, the hash is left out, so that the next `library add`
    // tries to describe the image again.
    const isWhole = !(source.image && this.#isWriterDown);
    page.setFields({ source_address: source.address, source_hash: isWhole ? hash : undefined });
  }

  /**
   * Copies the source's own tags and `visibility: private` to the card, but only when they have changed in
   * the source. Otherwise adding it again would undo what somebody has since chosen for the card.
   */
  #putLabels(page: Page, { tags = [], isPrivate }: CardSource): void {
    const labels: Labels = { tags, visibility: isPrivate ? "private" : undefined };
    const hash = tags.length > 0 || isPrivate ? derivedId(8, JSON.stringify(labels)) : "";
    if (page.field("labels_hash") === hash) return;
    setLabels(page, labels, this.#library.redact);
    page.setFields({ labels_hash: hash || undefined });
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
      if (!isProviderFault(error)) throw error;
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
  #lastingAddress(address: string): string {
    const { env } = this.#library.workspace.caller;
    const found = isAbsolute(address) ? findRepository(dirname(address), {}) : undefined;
    if (!found) return address;
    const origin = this.#origins.get(found.commonDir) ?? askOrigin({ ...found, env }) ?? found.commonDir;
    this.#origins.set(found.commonDir, origin);
    return `${origin}:${pathWithin(found.worktree, address)}`;
  }
}

function newCard({ id, namespace }: { id: string; namespace: string }, source: CardSource): Page {
  const page = new Page(source.title);
  page.setFields({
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
  return page;
}

function hashOf({ title, sections, image }: CardSource): string {
  const picture = image ? createHash("sha256").update(image.bytes).digest("hex") : "";
  return derivedId(16, title, JSON.stringify(sections), picture);
}

function withoutText({ lack }: CardSource): WaysignError {
  return new WaysignError("bad_input", { message: lack?.reason ?? "it has no text", next: lack?.next ?? "" });
}
