// Updates both indexes from the library's folder: private documents go to the private index, and shared ones
// to a knowledge base. A knowledge base receives the cards and topics only once the library is bound to it,
// which happens when the first card is added, or with `library reindex`.
import { WaysignError } from "../../../core/errors.ts";
import { EMBEDDED } from "../../../core/settings/knowledge-location.ts";
import { plural } from "../../../core/text/text.ts";
import { addressOf } from "../../../core/workspace/knowledge-location.ts";
import { type LibraryCatalogue, readCatalogue } from "../catalogue.ts";
import { type Library, libraryIdAt, withLibraryLock } from "../library.ts";
import { LIBRARY } from "../limits.ts";
import type { IndexingOptions } from "./batches.ts";
import { indexPrivate } from "./index-private.ts";
import { DocumentSender, type IndexConnection } from "./send.ts";
import { readSendState, writeSendState } from "./send-state.ts";

export interface RefreshOptions extends IndexingOptions {
  /** Bind the library to this knowledge base, so that all shared documents are sent to it from now on. */
  binds?: boolean;
  waitMs?: number;
}

/** The embedded knowledge base is always bound, because sending to it moves nothing off this machine. */
function isBound(library: Library, address: string): boolean {
  if (address === addressOf(library.workspace, EMBEDDED)) return true;
  return library.hasDocuments && readSendState(library.state(), address)?.isWhole === true;
}

/**
 * Binds the library to a knowledge base at once. `library add` calls this after its first card, because it
 * may be killed before it reaches `refreshIndexes`.
 */
export async function bindLibrary(library: Library, address: string): Promise<void> {
  const state = library.state();
  await withLibraryLock(state, "index", { waitMs: LIBRARY.lockWaitMs.command }, async () =>
    writeSendState(state, address, {
      parts: {},
      ...readSendState(state, address),
      folder: library.folder,
      isWhole: true,
    }),
  );
}

/** A warning if the library has shared cards or topics, but is not bound to this knowledge base. */
export function unboundWarning(
  library: Library,
  address: string,
  { documents }: LibraryCatalogue,
): string | undefined {
  const hasShared = documents.some(({ visibility, onlyFor }) => visibility === "team" && !onlyFor);
  if (!hasShared || isBound(library, address)) return undefined;
  return `Your library's cards are not searched here, since nobody has sent them to ${address}. A person does that with \`waysign library reindex\`.`;
}

/** Indexes every change in the folder, and returns the catalogue. Only one process does so at a time. */
export async function refreshIndexes(
  library: Library,
  connection: IndexConnection,
  options: RefreshOptions = {},
): Promise<LibraryCatalogue> {
  const { waitMs = LIBRARY.lockWaitMs.command, progress, signal } = options;
  if (library.hasDocuments) progress?.("Indexing the library");
  const done = library.hasDocuments
    ? await withLibraryLock(library.state(), "index", { waitMs, signal }, () =>
        updateIndexes(library, connection, options),
      )
    : await readCatalogue(library);
  await unindexDeletedLibraries(library, connection);
  if (done) return done;
  throw new WaysignError("knowledge_unavailable", {
    message: "Another process is indexing the library.",
    next: "Try again in a moment.",
  });
}

/**
 * Updates only the private index. If another process is still indexing after a short wait, the index is left
 * as it is.
 */
export async function refreshPrivateIndex(library: Library): Promise<void> {
  await withLibraryLock(library.state(), "index", { waitMs: LIBRARY.lockWaitMs.search }, () =>
    catalogueAndIndexPrivate(library, {}),
  );
}

async function catalogueAndIndexPrivate(
  library: Library,
  options: RefreshOptions,
): Promise<LibraryCatalogue> {
  const catalogue = await readCatalogue(library, options.progress, { afresh: options.rebuilds });
  const privateEntries = catalogue.documents.filter(({ visibility }) => visibility === "private");
  await indexPrivate(library, library.state(), privateEntries, options);
  return catalogue;
}

/**
 * Private documents are indexed first, so that they are searchable even if the knowledge base is unreachable.
 */
async function updateIndexes(
  library: Library,
  connection: IndexConnection,
  options: RefreshOptions,
): Promise<LibraryCatalogue> {
  const { address } = connection;
  const { folder } = library;
  const state = library.state();
  const catalogue = await catalogueAndIndexPrivate(library, options);

  const before = readSendState(state, address);
  const isWhole = options.binds === true || isBound(library, address);
  const sendState = { parts: {}, ...before, folder, isWhole };
  if (before?.isWhole !== isWhole || before.folder !== folder || !before.address)
    writeSendState(state, address, sendState);
  const warnings = await new DocumentSender(library, state, connection, sendState, options).send(
    catalogue.documents,
  );
  return { ...catalogue, warnings: [...catalogue.warnings, ...leftOutWarning(catalogue), ...warnings] };
}

function leftOutWarning({ problems: [first, ...others] }: LibraryCatalogue): string[] {
  const more =
    others.length > 0 ? ` \`waysign library list\` names ${plural(others.length, "more such file")}.` : "";
  return first ? [`${first.path} is left out of the library. ${first.message}${more}`] : [];
}

/**
 * Removes a library from the indexes once its folder has been deleted or holds another library. Other clones
 * of it notice that its index was emptied, and send their documents again.
 */
async function unindexDeletedLibraries(library: Library, connection: IndexConnection): Promise<void> {
  const { knowledge, address } = connection;
  for (const state of library
    .allStates()
    .filter(({ ids }) => !library.hasDocuments || ids.team !== libraryIdAt(library.folder))) {
    const sendState = readSendState(state, address);
    if (
      !sendState ||
      (sendState.folder !== library.folder && libraryIdAt(sendState.folder) === state.ids.team)
    )
      continue;
    await indexPrivate(library, state, []);
    if (sendState.parts.private)
      await new DocumentSender(library, state, connection, sendState, {}).withdrawPrivate([]);
    if (!sendState.parts.team) continue;
    await knowledge.libraryOpen({ libraryId: state.ids.team, empties: true });
    writeSendState(state, address, {
      ...sendState,
      parts: { private: sendState.parts.private },
      embeddedBy: undefined,
    });
  }
}
