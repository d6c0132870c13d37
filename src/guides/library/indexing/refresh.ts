// Brings both indexes in line with the folder: the private one, and a knowledge base's.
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
import { readSent, writeSent } from "./sent.ts";

export interface Refreshing extends Indexing {
  /** The user wants all shared pages in this knowledge base. */
  binds?: boolean;
  waitMs?: number;
}

/** Nothing leaves the machine for the embedded one, so that needs nobody's word. */
function isBound(library: Library, address: string): boolean {
  if (address === addressOf(library.workspace, EMBEDDED)) return true;
  return library.hasPages && readSent(library.memo(), address)?.isWhole === true;
}

/** Ahead of `refresh`, for a writer that may be killed before it gets there. */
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

/** Undefined unless shared cards or topics are missing from this knowledge base. */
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

/** Where another process is at it already, the index serves as it is. */
export async function refreshPrivate(library: Library): Promise<void> {
  await withLock(library.memo(), "index", { waitMs: LIBRARY.lockWaitMs.search }, () => indexOwn(library, {}));
}

async function indexOwn(library: Library, options: Refreshing): Promise<Catalogue> {
  const catalogue = await readCatalogue(library, options.progress, { afresh: options.rebuilds });
  const hidden = catalogue.documents.filter(({ visibility }) => visibility === "private");
  await indexPrivate(library, library.memo(), hidden, options);
  return catalogue;
}

/** The private pages come first, since they do not need the knowledge base to be there. */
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

/** A library whose folder has been deleted leaves the indexes. Other clones of it then send theirs again. */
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
