// Opens the caller's library with its catalogue, for the operations that work on its files.
import { WaysignError } from "../../../core/errors.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { type LibraryCatalogue, readCatalogue } from "../catalogue.ts";
import type { CatalogueEntry } from "../documents/catalogue-entry.ts";
import type { Library } from "../library.ts";
import type { LibraryAccess } from "../search/access.ts";
import { openLibraryAccess } from "../search/open-access.ts";

export interface OpenedLibrary extends LibraryAccess {
  catalogue: LibraryCatalogue;
}

export async function openLibrary(context: KnowledgeContext): Promise<OpenedLibrary> {
  const access = await openLibraryAccess(context);
  const catalogue = await readCatalogue(access.library, access.progress);
  for (const warning of catalogue.warnings) context.warn(warning);
  return { ...access, catalogue };
}

/** The namespace that was named, or else those that a search covers by default. */
export function namespacesOf(library: Library, named: string | undefined): string[] {
  return library.view(named === undefined ? undefined : [named], false).namespaces;
}

export function findOwnCard(
  { library, catalogue }: OpenedLibrary,
  id: string,
  named: string | undefined,
): CatalogueEntry {
  const cards = catalogue.documents.filter((one) => one.kind === "card" && one.id === id);
  const [card] = namespacesOf(library, named).flatMap((name) =>
    cards.filter((one) => one.namespace === name),
  );
  if (card) return card;
  throw new WaysignError("not_found", {
    message: `Your library has no card ${id} in this namespace.`,
    next: "See them with `waysign library list`. A teammate's card is in that teammate's folder.",
  });
}
