// The catalogue lists the cards, topics and traces in a library's folder. Commands and the indexer read it in
// place of the files. It is cached in catalogue.json, and a file is parsed again only when its stamp has
// changed.

import { statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { messageOf, WaysignError } from "../../core/errors.ts";
import { readJsonFile, replaceFile } from "../../core/files/files.ts";
import { stampAt } from "../../core/files/stamps.ts";
import { derivedId } from "../../core/hash.ts";
import { STEMS_VERSION } from "../../core/search/stems.ts";
import { type Progress, progressBar } from "../../core/terminal/progress.ts";
import { DOCUMENT_KINDS, type DocumentKind, documentKey } from "../../knowledge/library/types.ts";
import { hashOfSourceText, isOutdated, parseLibraryCard } from "./documents/card.ts";
import type { CatalogueEntry } from "./documents/catalogue-entry.ts";
import { InvalidDocument } from "./documents/document.ts";
import { documentPaths, readDocumentFile } from "./documents/files.ts";
import { updateGitIgnores } from "./documents/git-ignore.ts";
import { toIndexedDocument } from "./documents/to-indexed.ts";
import { quotedCards } from "./documents/topic.ts";
import { type Library, type LibraryState, withLibraryLock } from "./library.ts";
import { LIBRARY } from "./limits.ts";
import { isPrivateCardOrTopic, keepPrivate } from "./privacy/keep-private.ts";

export interface LibraryCatalogue {
  documents: CatalogueEntry[];
  /** The files that are left out of the library, each with the reason. */
  problems: { path: string; message: string }[];
  warnings: string[];
}

/** One file in the cache: its catalogue entry (`listed`), or the reason why it is invalid (`fault`). */
type CachedFile = { stamp: string } & ({ listed: CatalogueEntry } | { fault: string });

/** The key is the file's path, relative to the library's folder. */
type CachedFiles = Record<string, CachedFile>;

interface CatalogueCache {
  format: number;
  entries: CachedFiles;
}

/** A cache with another format number is ignored, and all files are parsed again. */
const CATALOGUE_FORMAT = 3;

const cachePath = (state: LibraryState): string => join(state.folder, "catalogue.json");

export const catalogueBytes = (state: LibraryState): number =>
  statSync(cachePath(state), { throwIfNoEntry: false })?.size ?? 0;

/**
 * Lists the library's documents. If one has become private, this also takes it out of git and out of shared
 * topics, so it may change files. With `afresh`, the cache is ignored.
 */
export async function readCatalogue(
  library: Library,
  progress?: Progress,
  { afresh = false } = {},
): Promise<LibraryCatalogue> {
  if (!library.hasDocuments) return { documents: [], problems: [], warnings: [] };
  const cache = afresh ? undefined : readJsonFile<CatalogueCache>(cachePath(library.state()));
  const cached = cache?.format === CATALOGUE_FORMAT ? cache.entries : {};
  let files = await scanFiles(library, cached, progress);
  if (isDeepStrictEqual(files, cached)) return catalogueOf(files);

  if (needsPrivacyCheck(files, cached)) {
    const warning = await tryToKeepPrivate(library, files);
    files = await scanFiles(library, files);
    // The cache is not saved, so the next call sees the same change and tries again.
    if (warning) return { ...catalogueOf(files), warnings: [warning] };
  }
  saveCache(library, { format: CATALOGUE_FORMAT, entries: files });
  return catalogueOf(files);
}

async function scanFiles(library: Library, cached: CachedFiles, progress?: Progress): Promise<CachedFiles> {
  const paths = DOCUMENT_KINDS.flatMap((kind) =>
    documentPaths(library.folder, kind).map((path) => ({ kind, path })),
  );
  if (paths.length > LIBRARY.files) throw tooManyFiles(library);

  const files: CachedFiles = {};
  for (const [index, { kind, path }] of paths.entries()) {
    const [stamp, before] = [stampAt(join(library.folder, path), library.indexerVersion), cached[path]];
    files[path] = stamp && before?.stamp === stamp ? before : parseFile(library, kind, path, stamp);
    if (files[path] === before) continue;
    progress?.(`Reading the library ${progressBar(index, paths.length)}`);
    // Yield to the event loop, so that a large library does not block the daemon's other work.
    await nextTurn();
  }
  return files;
}

const entriesIn = (files: CachedFiles): CatalogueEntry[] =>
  Object.values(files).flatMap((file) => ("listed" in file ? file.listed : []));

/**
 * True if the library has a private card or topic, and either such a document or any topic is new or has
 * changed. A changed topic counts because it may quote a private card.
 */
function needsPrivacyCheck(files: CachedFiles, cached: CachedFiles): boolean {
  const entries = entriesIn(files);
  const hashes = new Map(entriesIn(cached).map(({ path, hash }) => [path, hash]));
  const hasChanged = ({ path, hash }: CatalogueEntry): boolean => hashes.get(path) !== hash;
  return (
    entries.some(isPrivateCardOrTopic) &&
    entries.some((one) => hasChanged(one) && (isPrivateCardOrTopic(one) || one.kind === "topic"))
  );
}

/**
 * Runs `keepPrivate`, and returns a warning if that fails. The daemon and a command often see the same change
 * at once, so a lock makes one wait for the other.
 */
async function tryToKeepPrivate(library: Library, files: CachedFiles): Promise<string | undefined> {
  const stillThere = "A private document may still be in git's index, or quoted by a shared topic.";
  try {
    const isDone = await withLibraryLock(
      library.state(),
      "privacy",
      { waitMs: LIBRARY.lockWaitMs.search },
      async () => {
        keepPrivate(library, entriesIn(await scanFiles(library, files)));
        return true;
      },
    );
    return isDone ? undefined : `${stillThere} Another process is removing it.`;
  } catch (error) {
    return `${stillThere} ${messageOf(error)}${error instanceof WaysignError ? ` ${error.next}` : ""}`;
  }
}

function parseFile(
  { folder, redactStored }: Library,
  kind: DocumentKind,
  path: string,
  stamp: string,
): CachedFile {
  try {
    const document = readDocumentFile(folder, path);
    const indexed = toIndexedDocument(kind, path, document, redactStored);
    const { sections, outline, head, ...identity } = indexed;
    const card = kind === "card" ? parseLibraryCard(document) : undefined;
    const listed = {
      ...identity,
      ...head,
      hash: derivedId(16, String(STEMS_VERSION), JSON.stringify(indexed)),
      missing: card?.missing ?? [],
      sourceTextHash: card && hashOfSourceText(card),
      isOutdated: isOutdated(document),
      ...(kind === "topic" && { quotes: quotedCards(document) }),
      onlyFor: document.field("knowledge_base") || undefined,
    };
    return { stamp, listed };
  } catch (error) {
    if (error instanceof InvalidDocument) return { stamp, fault: error.message };
    throw error;
  }
}

function saveCache(library: Library, cache: CatalogueCache): void {
  try {
    updateGitIgnores(library.folder, entriesIn(cache.entries));
    replaceFile(cachePath(library.state()), JSON.stringify(cache));
  } catch {
    // A sandbox may forbid these writes. That only costs time: the next call parses the changed files again.
  }
}

/**
 * Keeps one document per namespace and id, and reports the other files as problems. A private file wins over
 * a shared one with the same id, because the shared one may be its older version that git has brought back.
 */
function catalogueOf(files: CachedFiles): LibraryCatalogue {
  const byKey = new Map<string, CatalogueEntry>();
  for (const one of entriesIn(files)) {
    const first = byKey.get(documentKey(one));
    if (!first || (first.visibility === "team" && one.visibility === "private"))
      byKey.set(documentKey(one), one);
  }
  const problems = Object.entries(files).flatMap(([path, file]) => {
    if ("fault" in file) return { path, message: `It ${file.fault}.` };
    const counted = byKey.get(documentKey(file.listed))?.path;
    return counted === path ? [] : { path, message: `It has the same id as ${counted}.` };
  });
  return { documents: [...byKey.values()], problems, warnings: [] };
}

function tooManyFiles({ folder }: Library): WaysignError {
  return new WaysignError("too_large", {
    message: `The library in ${folder} has more than ${LIBRARY.files} files.`,
    next: "Move some out of it, old traces first.",
  });
}
