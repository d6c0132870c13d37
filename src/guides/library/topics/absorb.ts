// Plans and writes topics for `library absorb`. A topic is a document that quotes the cards on one subject. A
// proposal says which cards stay in a topic, which join it and which have changed.
import { posix } from "node:path";
import { type Progress, progressBar } from "../../../core/terminal/progress.ts";
import { documentKey, type Visibility } from "../../../knowledge/library/library-index.ts";
import type { Catalogue } from "../catalogue.ts";
import { cardOf } from "../documents/card.ts";
import type { Listed } from "../documents/catalogue-entry.ts";
import { Page } from "../documents/document.ts";
import { placeOf, placeOfNew, readPage, writePage } from "../documents/files.ts";
import { LIBRARY_FORMAT, pageId } from "../folder.ts";
import type { Library } from "../library.ts";
import { placements, topicKey } from "./propose.ts";
import type { Member } from "./statements.ts";
import { writeStatements } from "./write-statements.ts";

export interface Proposal {
  topic: string;
  namespace: string;
  visibility: Visibility;
  /** The topic's document, if it has been written before. */
  existing?: Listed;
  kept: Listed[];
  joining: { entry: Listed; reason: string }[];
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
const shelfOf = ({ namespace, visibility }: Pick<Listed, "namespace" | "visibility">): string =>
  `${namespace} ${visibility}`;

export class Topics {
  readonly #library: Library;
  readonly #progress: Progress | undefined;
  readonly #cards: Map<string, Listed>;
  readonly #proposals = new Map<string, Proposal>();

  constructor(library: Library, { documents }: Catalogue, progress?: Progress) {
    this.#library = library;
    this.#progress = progress;
    this.#cards = new Map(
      documents.filter(({ kind }) => kind === "card").map((one) => [documentKey(one), one]),
    );
    for (const existing of documents.filter(({ kind }) => kind === "topic")) this.#takeIn(existing);
  }

  /** The proposals that would change a topic. With `name`, only those for the topic of that name. */
  proposalsOn(name?: string): Proposal[] {
    return [...this.#proposals.values()]
      .filter(({ topic }) => !name || topicKey(topic) === topicKey(name))
      .filter(({ joining, changed }) => joining.length + changed.length > 0);
  }

  /** Proposes a topic for each card that is in none. Returns the cards that fit no topic. */
  placeLoose(namespaces: readonly string[]): Listed[] {
    const proposals = [...this.#proposals.values()];
    const topicOf = new Map(proposals.flatMap(({ kept, topic }) => kept.map((card) => [card, topic])));
    const cards = [...this.#cards.values()].filter(({ namespace }) => namespaces.includes(namespace));
    const loose = (): Listed[] => cards.filter((card) => !topicOf.has(card));
    for (const shelf of new Set(loose().map(shelfOf))) {
      const onShelf = cards.filter((card) => shelfOf(card) === shelf);
      const members = this.#members(onShelf, "Comparing cards").map((member) => ({
        ...member,
        topic: topicOf.get(member.entry),
      }));
      const existing = proposals.filter((one) => shelfOf(one) === shelf).map(({ topic }) => topic);
      for (const { topic, member, reason } of placements(members, existing)) {
        this.#proposalFor(member.entry, topic).joining.push({ entry: member.entry, reason });
        topicOf.set(member.entry, topic);
      }
    }
    return loose();
  }

  /** Proposes that a card join the named topic. `reason` completes "by …", as in "its tag". */
  place(entry: Listed, topic: string, reason: string): Proposal {
    const proposal = this.#proposalFor(entry, topic);
    const isIn = proposal.kept.includes(entry) || proposal.joining.some((one) => one.entry === entry);
    if (!isIn) proposal.joining.push({ entry, reason });
    return proposal;
  }

  write({ topic, namespace, visibility, existing, kept, joining }: Proposal): {
    path: string;
    conflicts: number;
  } {
    const { folder } = this.#library;
    const key = { namespace, id: pageId("topic", topicKey(topic), visibility) };
    const { path, found } = existing
      ? placeOf(folder, existing.path)
      : placeOfNew(folder, "topic", key, topic);
    const page = found ?? new Page(topic);
    if (!found) page.setFields({ format: String(LIBRARY_FORMAT), id: key.id, namespace, visibility });
    page.title ||= posix.parse(path).name;
    const members = this.#members([...kept, ...joining.map(({ entry }) => entry)], "Writing a topic");
    const conflicts = writeStatements(page, path, members);
    writePage(folder, path, page);
    return { path, conflicts };
  }

  #members(entries: readonly Listed[], work: string): Member[] {
    return entries.map((entry, index) => {
      this.#progress?.(`${work} ${progressBar(index, entries.length)}`);
      return { entry, card: cardOf(readPage(this.#library.folder, entry.path)) };
    });
  }

  #proposalFor({ namespace, visibility }: Listed, topic: string): Proposal {
    const key = `${shelfOf({ namespace, visibility })} ${topicKey(topic)}`;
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
  #takeIn(existing: Listed): void {
    const proposal = this.#proposalFor(existing, existing.title);
    if (proposal.existing) return;
    proposal.existing = existing;
    for (const [id, revision] of Object.entries(readPage(this.#library.folder, existing.path).map("cards"))) {
      const card = this.#cards.get(documentKey({ namespace: existing.namespace, id }));
      const stays = card?.visibility === existing.visibility;
      if (stays) proposal.kept.push(card);
      if (!stays || card.revision !== revision) proposal.changed.push(id);
    }
  }
}
