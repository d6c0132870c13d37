// Finds the cards that a document names, and words a topic's links to them by their titles.
import { fromInline, inline } from "../../../core/text/markdown.ts";
import type { TitledDocument } from "../../../knowledge/library/outlines.ts";
import { documentKey } from "../../../knowledge/library/types.ts";
import { REQUEST_LIMITS } from "../../../knowledge/limits.ts";
import { noneIfUnknownCall } from "../../../knowledge/remote/older-service.ts";
import { CLAIM_LEVELS } from "../documents/card.ts";
import type { CatalogueEntry } from "../documents/catalogue-entry.ts";
import { cardsLinkedIn, replaceCardLinks } from "../documents/topic.ts";
import type { LibraryAccess } from "../search/access.ts";
import { DOCUMENT_ID, SECTION_MARK } from "./link-form.ts";

const STATED_LEVEL = new RegExp(`, (?:${CLAIM_LEVELS.join("|")})$`);

/** The documents that these texts link to or name by id, as far as the caller may see them. */
export async function documentsNamedIn(
  { library, index, isRemote }: LibraryAccess,
  own: ReadonlyMap<string, CatalogueEntry>,
  homeNamespace: string,
  texts: readonly string[],
): Promise<TitledDocument[]> {
  const named = new Set(
    texts.flatMap((text) => [...cardsLinkedIn(text), ...(text.match(DOCUMENT_ID) ?? [])]),
  );
  const usual = library.view(undefined, isRemote);
  const view = { ...usual, namespaces: [...new Set([homeNamespace, ...usual.namespaces])] };
  const here = [...named].flatMap((id) =>
    view.namespaces.flatMap((namespace) => own.get(documentKey({ namespace, id })) ?? []).slice(0, 1),
  );
  for (const { id } of here) named.delete(id);
  const ids = [...named].slice(0, REQUEST_LIMITS.rows);
  const elsewhere = ids.length > 0 ? await index.libraryTitles({ view, ids }).catch(noneIfUnknownCall) : [];
  return [...here, ...elsewhere].map(({ id, namespace, title }) => ({ id, namespace, title }));
}

/**
 * In a topic's file, a link leads to a path that only its owner has. A reader gets `[Title › Section](ID)`
 * instead.
 */
export function withLinksByTitle(text: string, titles: ReadonlyMap<string, string>): string {
  return replaceCardLinks(text, (id, label) => {
    const title = titles.get(id) ?? id;
    const level = STATED_LEVEL.exec(label)?.[0] ?? "";
    const section = fromInline(label.replace(STATED_LEVEL, "").replaceAll("\\]", "]"));
    const words = section === title ? title : title + SECTION_MARK + section;
    return `[${inline(words).replaceAll("]", "\\]")}](${id})${level}`;
  });
}
