import { WaysignError } from "../../../core/errors.ts";
import type { KnowledgeContext } from "../../../knowledge/context.ts";
import { type Catalogue, readCatalogue } from "../catalogue.ts";
import type { Listed } from "../documents/catalogue-entry.ts";
import type { Library } from "../library.ts";
import { libraryAccess } from "../open.ts";
import type { LibraryAccess } from "../search/access.ts";

export interface Opened extends LibraryAccess {
  catalogue: Catalogue;
}

export async function openLibrary(context: KnowledgeContext): Promise<Opened> {
  const access = await libraryAccess(context);
  const catalogue = await readCatalogue(access.library, access.progress);
  for (const warning of catalogue.warnings) context.warn(warning);
  return { ...access, catalogue };
}

/** The namespace that was named, or else those that a search covers by default. */
export function namespacesOf(library: Library, named: string | undefined): string[] {
  return library.view(named === undefined ? undefined : [named], false).namespaces;
}

export function cardAmong({ library, catalogue }: Opened, id: string, named: string | undefined): Listed {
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
