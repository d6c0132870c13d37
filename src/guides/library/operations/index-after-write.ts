// Updates the indexes after an operation has changed the library's files, and passes on the warnings.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { WaysignError } from "../../../core/errors.ts";
import type { Context } from "../../../core/operations/context.ts";
import { plural } from "../../../core/text/text.ts";
import { documentKey } from "../../../knowledge/library/types.ts";
import { type LibraryCatalogue, readCatalogue } from "../catalogue.ts";
import { embedLibrary } from "../indexing/embeddings.ts";
import { withdrawPrivateElsewhere } from "../indexing/other-knowledge-bases.ts";
import { bindLibrary, type RefreshOptions, refreshIndexes, unboundWarning } from "../indexing/refresh.ts";
import type { LibraryAccess } from "../search/access.ts";
import type { OpenedLibrary } from "./open-library.ts";

/**
 * True if the library had no cards or topics before this command. Only then does a write bind it to the
 * current knowledge base, because earlier cards may have been meant for another.
 */
const hadNoCards = ({ catalogue }: OpenedLibrary): boolean =>
  // Traces are captured conversations, which hooks save by themselves.
  catalogue.documents.every(({ kind }) => kind === "trace");

export async function bindIfFirstCard(opened: OpenedLibrary): Promise<void> {
  if (hadNoCards(opened)) await bindLibrary(opened.library, opened.connection.address);
}

/**
 * Indexes the library after a command has written to it. The files are already saved, so an unreachable or
 * forbidden knowledge base is only a warning.
 */
export async function indexAfterWrite(context: Context, opened: OpenedLibrary): Promise<void> {
  try {
    await indexAndEmbed(context, opened, { binds: hadNoCards(opened) });
  } catch (error) {
    if (!(error instanceof WaysignError && (error.isUnavailable || error.code === "forbidden"))) throw error;
    context.warn(`The files are saved, but not indexed yet. ${error.message} ${error.next}`);
  }
}

/**
 * Looks up the current paths of cards. Call it after `indexAfterWrite`, which renames a committed card that
 * has become private.
 */
export async function withCurrentPaths<Card extends { id: string; path: string }>(
  { library }: OpenedLibrary,
  namespace: string,
  cards: Card[],
): Promise<Card[]> {
  if (cards.every(({ path }) => existsSync(join(library.folder, path)))) return cards;
  const { documents } = await readCatalogue(library);
  const paths = new Map(documents.map((one) => [documentKey(one), one.path]));
  return cards.map((card) => ({
    ...card,
    path: paths.get(documentKey({ namespace, id: card.id })) ?? card.path,
  }));
}

/**
 * Updates both indexes, withdraws private documents from other projects' knowledge bases, and embeds new
 * sections.
 */
export async function indexAndEmbed(
  context: Context,
  access: LibraryAccess,
  options: RefreshOptions,
): Promise<LibraryCatalogue & { embedded: number }> {
  const { library, connection, progress } = access;
  const refreshed = await refreshIndexes(library, connection, { ...options, progress });
  const elsewhere = await withdrawPrivateElsewhere(library, connection.address, refreshed);
  for (const warning of [...refreshed.warnings, ...elsewhere]) context.warn(warning);
  warnIfUnbound(context, access, refreshed);
  return { ...refreshed, embedded: await embedOrWarn(context, access) };
}

async function embedOrWarn(
  context: Context,
  { library, connection, progress }: LibraryAccess,
): Promise<number> {
  const provider = library.providers.embeddings;
  if (!provider) return 0;
  try {
    const { sections, refused } = await embedLibrary(library, provider, connection, { progress });
    if (refused > 0) context.warn(`The provider would not embed ${plural(refused, "section")}.`);
    return sections;
  } catch (error) {
    if (!(error instanceof WaysignError)) throw error;
    context.warn(`For now the library is found only by its words. ${error.message} ${error.next}`);
    return 0;
  }
}

export function warnIfUnbound(
  context: Context,
  { library, connection }: LibraryAccess,
  catalogue: LibraryCatalogue,
): void {
  const warning = unboundWarning(library, connection.address, catalogue);
  if (warning) context.warn(warning);
}
