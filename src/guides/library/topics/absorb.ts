// Plans and writes topics for `library absorb`. A topic is a document that quotes the cards on one subject. A
// proposal says which cards stay in a topic, which join it and which have changed.
import { posix } from "node:path";
import { type Progress, progressBar } from "../../../core/terminal/progress.ts";
import { documentKey, type Visibility } from "../../../knowledge/library/types.ts";
import type { LibraryCatalogue } from "../catalogue.ts";
import { parseLibraryCard } from "../documents/card.ts";
import type { CatalogueEntry } from "../documents/catalogue-entry.ts";
import { LibraryDocument } from "../documents/document.ts";
import { existingTarget, newTarget, readDocumentFile, writeDocumentFile } from "../documents/files.ts";
import { deriveDocumentId, LIBRARY_FORMAT } from "../folder.ts";
import type { Library } from "../library.ts";
import { proposePlacements, topicKey } from "./propose.ts";
import type { TopicCard } from "./statements.ts";
import { writeStatements } from "./write-statements.ts";

export interface TopicProposal {
  topic: string;
  namespace: string;
  visibility: Visibility;
  /** The topic's document, if it has been written before. */
  existing?: CatalogueEntry;
  kept: CatalogueEntry[];
  joining: { entry: CatalogueEntry; reason: string }[];
  /**
   * The ids of cards that the topic quotes, and that have since been edited, deleted or given another
   * visibility.
   */
  changed: string[];
}

/**
 * Cards are grouped only with others of the same namespace and visibility, so that a topic never quotes a
 * card that its readers may not see.
 */
const audienceOf = ({ namespace, visibility }: Pick<CatalogueEntry, "namespace" | "visibility">): string =>
  `${namespace} ${visibility}`;

export const isTopicOf = (proposal: TopicProposal, document: CatalogueEntry): boolean =>
  document.kind === "topic" &&
  audienceOf(document) === audienceOf(proposal) &&
  topicKey(document.title) === topicKey(proposal.topic);

export class TopicPlanner {
  readonly #library: Library;
  readonly #progress: Progress | undefined;
  readonly #cards: Map<string, CatalogueEntry>;
  readonly #proposals = new Map<string, TopicProposal>();

  constructor(library: Library, { documents }: LibraryCatalogue, progress?: Progress) {
    this.#library = library;
    this.#progress = progress;
    this.#cards = new Map(
      documents.filter(({ kind }) => kind === "card").map((one) => [documentKey(one), one]),
    );
    for (const existing of documents.filter(({ kind }) => kind === "topic")) this.#loadTopic(existing);
  }

  /** The proposals that would change a topic. With `name`, only those for the topic of that name. */
  proposalsOn(name?: string): TopicProposal[] {
    return [...this.#proposals.values()]
      .filter(({ topic }) => !name || topicKey(topic) === topicKey(name))
      .filter(({ joining, changed }) => joining.length + changed.length > 0);
  }

  /** Proposes a topic for each card that is in none. Returns the cards that fit no topic. */
  placeUnassigned(namespaces: readonly string[]): CatalogueEntry[] {
    const proposals = [...this.#proposals.values()];
    const topicOf = new Map(proposals.flatMap(({ kept, topic }) => kept.map((card) => [card, topic])));
    const cards = [...this.#cards.values()].filter(({ namespace }) => namespaces.includes(namespace));
    const unassigned = (): CatalogueEntry[] => cards.filter((card) => !topicOf.has(card));
    for (const audience of new Set(unassigned().map(audienceOf))) {
      const sameAudience = cards.filter((card) => audienceOf(card) === audience);
      const compared = this.#readCards(sameAudience, "Comparing cards").map((card) => ({
        ...card,
        topic: topicOf.get(card.entry),
      }));
      const existing = proposals.filter((one) => audienceOf(one) === audience).map(({ topic }) => topic);
      for (const { topic, card, reason } of proposePlacements(compared, existing)) {
        this.#proposalFor(card.entry, topic).joining.push({ entry: card.entry, reason });
        topicOf.set(card.entry, topic);
      }
    }
    return unassigned();
  }

  /** Proposes that a card join the named topic. `reason` completes "by …", as in "its tag". */
  place(entry: CatalogueEntry, topic: string, reason: string): TopicProposal {
    const proposal = this.#proposalFor(entry, topic);
    const isIn = proposal.kept.includes(entry) || proposal.joining.some((one) => one.entry === entry);
    if (!isIn) proposal.joining.push({ entry, reason });
    return proposal;
  }

  write({ topic, namespace, visibility, existing, kept, joining }: TopicProposal): {
    path: string;
    conflicts: number;
  } {
    const { folder } = this.#library;
    const key = { namespace, id: deriveDocumentId("topic", topicKey(topic), visibility) };
    const { path, existing: onDisk } = existing
      ? existingTarget(folder, existing.path)
      : newTarget(folder, "topic", key, topic);
    const document = onDisk ?? new LibraryDocument(topic);
    if (!onDisk) document.setFields({ format: String(LIBRARY_FORMAT), id: key.id, namespace, visibility });
    document.title ||= posix.parse(path).name;
    const cards = this.#readCards([...kept, ...joining.map(({ entry }) => entry)], "Writing a topic");
    const conflicts = writeStatements(document, path, cards);
    writeDocumentFile(folder, path, document);
    return { path, conflicts };
  }

  #readCards(entries: readonly CatalogueEntry[], activity: string): TopicCard[] {
    return entries.map((entry, index) => {
      this.#progress?.(`${activity} ${progressBar(index, entries.length)}`);
      return { entry, card: parseLibraryCard(readDocumentFile(this.#library.folder, entry.path)) };
    });
  }

  #proposalFor({ namespace, visibility }: CatalogueEntry, topic: string): TopicProposal {
    const key = `${audienceOf({ namespace, visibility })} ${topicKey(topic)}`;
    const proposal = this.#proposals.get(key) ?? {
      topic,
      namespace,
      visibility,
      kept: [],
      joining: [],
      changed: [],
    };
    this.#proposals.set(key, proposal);
    return proposal;
  }

  /** Starts the proposal for an existing topic, from the card ids and revisions in its front matter. */
  #loadTopic(existing: CatalogueEntry): void {
    const proposal = this.#proposalFor(existing, existing.title);
    if (proposal.existing) return;
    proposal.existing = existing;
    const revisions = readDocumentFile(this.#library.folder, existing.path).map("cards");
    for (const [id, revision] of Object.entries(revisions)) {
      const card = this.#cards.get(documentKey({ namespace: existing.namespace, id }));
      const stays = card?.visibility === existing.visibility;
      if (stays) proposal.kept.push(card);
      if (!stays || card.revision !== revision) proposal.changed.push(id);
    }
  }
}
