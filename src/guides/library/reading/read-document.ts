// Reads one document for a person or an agent: from its file if that is on this machine, and otherwise from
// what its owner has indexed.
import {
  type DocumentHead,
  type DocumentKey,
  documentKey,
  type Evidence,
  type OutlineSection,
  type Visibility,
} from "../../../knowledge/library/types.ts";
import { noneIfUnknownCall } from "../../../knowledge/remote/older-service.ts";
import type { CatalogueEntry } from "../documents/catalogue-entry.ts";
import { readIfUnchanged } from "../indexing/batches.ts";
import type { LibraryAccess } from "../search/access.ts";

export interface ReadDocument extends DocumentKey {
  visibility: Visibility;
  head: DocumentHead;
  outline: OutlineSection[];
  /** The text of each indexed part, by its name. */
  texts: Map<string, string>;
  /** How many of a topic's sections are left out, because a card that they quote has changed or gone. */
  withheld: number;
}

/**
 * Reads the caller's own file. `own` is the catalogue by document key. It decides which path is opened, since
 * a path in the index may have been written by anybody in the team.
 */
export function readOwnDocument(
  { library }: LibraryAccess,
  own: ReadonlyMap<string, CatalogueEntry>,
  key: DocumentKey,
): ReadDocument | undefined {
  const entry = own.get(documentKey(key));
  const document = entry && readIfUnchanged(library, entry);
  if (!document) return undefined;
  const { id, namespace, visibility, head, sections } = document;
  function isCurrent(cited: string): boolean {
    const [cardId = "", revision] = cited.split("@");
    const card = own.get(documentKey({ namespace, id: cardId }));
    return card?.visibility === visibility && card.revision === revision;
  }
  const outline = document.outline.filter(({ cites }) => cites.every(isCurrent));
  const texts = new Map(sections.map(({ name, text }) => [name, text]));
  return {
    id,
    namespace,
    visibility,
    head,
    outline,
    texts,
    withheld: document.outline.length - outline.length,
  };
}

/** Puts a document together from its indexed parts. Without an outline, each of those is a section. */
export async function readFromIndex(
  { library, index, isRemote }: LibraryAccess,
  parts: readonly Evidence[],
): Promise<ReadDocument | undefined> {
  if (!parts[0]) return undefined;
  const { id, namespace, visibility, head } = parts[0];
  const view = library.view([namespace], isRemote);
  const stored =
    visibility === "team" ? await index.libraryOutline({ view, id }).catch(noneIfUnknownCall) : [];
  const outline =
    stored.length > 0
      ? stored
      : parts.map(({ section, text, cites }) => ({ heading: section, parts: [section], text, cites }));
  const texts = new Map(parts.map(({ section, text }) => [section, text]));
  return { id, namespace, visibility, head, outline, texts, withheld: 0 };
}
