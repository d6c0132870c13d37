// Updates both indexes from the library's folder: private documents go to the private index, and shared ones
// to a knowledge base. A knowledge base receives the cards and topics only once the library is bound to it,
// which happens when the first card is added, or with `library reindex`.
import { WaysignError } from "../../../core/errors.ts";
import { EMBEDDED } from "../../../core/settings/knowledge-location.ts";
import { plural } from "../../../core/text/text.ts";
import { addressOf } from "../../../core/workspace/knowledge-location.ts";
import { type Catalogue, readCatalogue } from "../catalogue.ts";
import { idAt, type Library, withLock } from "../library.ts";
import { LIBRARY } from "../limits.ts";
import type { Indexing } from "./batches.ts";
import { indexPrivate } from "./index-private.ts";
import { type IndexConnection, Sender } from "./send.ts";
import { readSent, writeSent } from "./send-state.ts";

export interface Refreshing extends Indexing {
  /** Bind the library to this knowledge base, so that all shared documents are sent to it from now on. */
  binds?: boolean;
  waitMs?: number;
}

/** The embedded knowledge base is always bound, because sending to it moves nothing off this machine. */
function isBound(library: Library, address: string): boolean {
  if (address === addressOf(library.workspace, EMBEDDED)) return true;
  return library.hasPages && readSent(library.memo(), address)?.isWhole === true;
}

/**
 * Binds the library to a knowledge base at once. `library add` calls this after its first card, because it
 * may be killed before it reaches `refreshIndexes`.
 */
export async function bind(library: Library, address: string): Promise<void> {
  const memo = library.memo();
  await withLock(memo, "index", { waitMs: LIBRARY.lockWaitMs.command }, async () =>
    writeSent(memo, address, {
      parts: {},
      ...readSent(memo, address),
      folder: library.folder,
      isWhole: true,
    }),
  );
}

/** A warning if the library has shared cards or topics, but is not bound to this knowledge base. */
export function keptBackWarning(
  library: Library,
  address: string,
  { documents }: Catalogue,
): string | undefined {
  const hasShared = documents.some(({ visibility, onlyFor }) => visibility === "team" && !onlyFor);
  if (!hasShared || isBound(library, address)) return undefined;
  return `Your library's cards are not searched here, since nobody has sent them to ${address}. A person does that with \`waysign library reindex\`.`;
}

export async function refresh(
  library: Library,
  connection: IndexConnection,
  options: Refreshing = {},
): Promise<Catalogue> {
  const { waitMs = LIBRARY.lockWaitMs.command, progress, signal } = options;
  if (library.hasPages) progress?.("Indexing the library");
  const done = library.hasPages
    ? await withLock(library.memo(), "index", { waitMs, signal }, () => index(library, connection, options))
    : await readCatalogue(library);
  await retireLost(library, connection);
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
export async function refreshPrivate(library: Library): Promise<void> {
  await withLock(library.memo(), "index", { waitMs: LIBRARY.lockWaitMs.search }, () => indexOwn(library, {}));
}

async function indexOwn(library: Library, options: Refreshing): Promise<Catalogue> {
  const catalogue = await readCatalogue(library, options.progress, { afresh: options.rebuilds });
  const hidden = catalogue.documents.filter(({ visibility }) => visibility === "private");
  await indexPrivate(library, library.memo(), hidden, options);
  return catalogue;
}

/**
 * Private documents are indexed first, so that they are searchable even if the knowledge base is unreachable.
 */
async function index(library: Library, connection: IndexConnection, options: Refreshing): Promise<Catalogue> {
  const [{ address }, { folder }, memo] = [connection, library, library.memo()];
  const catalogue = await indexOwn(library, options);

  const before = readSent(memo, address);
  const isWhole = options.binds === true || isBound(library, address);
  const sent = { parts: {}, ...before, folder, isWhole };
  if (before?.isWhole !== isWhole || before.folder !== folder || !before.address)
    writeSent(memo, address, sent);
  const warnings = await new Sender(library, memo, connection, sent, options).send(catalogue.documents);
  return { ...catalogue, warnings: [...catalogue.warnings, ...leftOutWarning(catalogue), ...warnings] };
}

function leftOutWarning({ problems: [first, ...others] }: Catalogue): string[] {
  const more =
    others.length > 0 ? ` \`waysign library list\` names ${plural(others.length, "more such file")}.` : "";
  return first ? [`${first.path} is left out of the library. ${first.message}${more}`] : [];
}

/**
 * Removes a library from the indexes once its folder has been deleted or holds another library. Other clones
 * of it notice that its index was emptied, and send their documents again.
 */
async function retireLost(library: Library, connection: IndexConnection): Promise<void> {
  const { knowledge, address } = connection;
  for (const memo of library
    .memos()
    .filter(({ ids }) => !library.hasPages || ids.team !== idAt(library.folder))) {
    const sent = readSent(memo, address);
    if (!sent || (sent.folder !== library.folder && idAt(sent.folder) === memo.ids.team)) continue;
    await indexPrivate(library, memo, []);
    if (sent.parts.private) await new Sender(library, memo, connection, sent, {}).takeBack([]);
    if (!sent.parts.team) continue;
    await knowledge.libraryOpen({ libraryId: memo.ids.team, empties: true });
    writeSent(memo, address, { ...sent, parts: { private: sent.parts.private }, embeddedBy: undefined });
  }
}
