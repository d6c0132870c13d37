// The catalogue lists the cards, topics and traces in a library's folder. Commands and the indexer read it in
// place of the files. It is cached in catalogue.json, and a file is parsed again only when its stamp has
// changed.

import { statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { messageOf, WaysignError } from "../../core/errors.ts";
import { readJsonFile, replaceFile } from "../../core/files/files.ts";
import { derivedId } from "../../core/hash.ts";
import { STEMS_VERSION } from "../../core/search/stems.ts";
import { type Progress, progressBar } from "../../core/terminal/progress.ts";
import { DOCUMENT_KINDS, type DocumentKind, documentKey } from "../../knowledge/library/library-index.ts";
import { stampAt } from "../compiled-files/stamps.ts";
import { cardOf, hashOfSourceText, isOutdated } from "./documents/card.ts";
import type { Listed } from "./documents/catalogue-entry.ts";
import { PageFault } from "./documents/document.ts";
import { pagePaths, readPage } from "./documents/files.ts";
import { keepGitIgnores } from "./documents/git-ignore.ts";
import { documentOf } from "./documents/to-indexed.ts";
import { quotedCards } from "./documents/topic.ts";
import { type Library, type Memo, withLock } from "./library.ts";
import { LIBRARY } from "./limits.ts";
import { isPrivateCardOrTopic, keepPrivate } from "./privacy/keep-private.ts";

export interface Catalogue {
  documents: Listed[];
  /** The files that are left out of the library, each with the reason. */
  problems: { path: string; message: string }[];
  warnings: string[];
}

/** One file in the cache: its catalogue entry (`listed`), or the reason why it is invalid (`fault`). */
type Entry = { stamp: string } & ({ listed: Listed } | { fault: string });

/** The key is the file's path, relative to the library's folder. */
type Entries = Record<string, Entry>;

interface Stored {
  format: number;
  entries: Entries;
}

/** A cache with another format number is ignored, and all files are parsed again. */
const CATALOGUE_FORMAT = 2;

const fileOf = (memo: Memo): string => join(memo.folder, "catalogue.json");

export const catalogueBytes = (memo: Memo): number =>
  statSync(fileOf(memo), { throwIfNoEntry: false })?.size ?? 0;

/**
 * Lists the library's documents. If one has become private, this also takes it out of git and out of shared
 * topics, so it may change files. With `afresh`, the cache is ignored.
 */
export async function readCatalogue(
  library: Library,
  progress?: Progress,
  { afresh = false } = {},
): Promise<Catalogue> {
  if (!library.hasPages) return { documents: [], problems: [], warnings: [] };
  const stored = afresh ? undefined : readJsonFile<Stored>(fileOf(library.memo()));
  const known = stored?.format === CATALOGUE_FORMAT ? stored.entries : {};
  let entries = await readEntries(library, known, progress);
  if (isDeepStrictEqual(entries, known)) return catalogueOf(entries);

  if (bearsOnPrivacy(entries, known)) {
    const warning = await tryToKeepPrivate(library, entries);
    entries = await readEntries(library, entries);
    // The cache is not saved, so the next call sees the same change and tries again.
    if (warning) return { ...catalogueOf(entries), warnings: [warning] };
  }
  keep(library, { format: CATALOGUE_FORMAT, entries });
  return catalogueOf(entries);
}

async function readEntries(library: Library, known: Entries, progress?: Progress): Promise<Entries> {
  const files = DOCUMENT_KINDS.flatMap((kind) =>
    pagePaths(library.folder, kind).map((path) => ({ kind, path })),
  );
  if (files.length > LIBRARY.files) throw tooMany(library);

  const entries: Entries = {};
  for (const [index, { kind, path }] of files.entries()) {
    const [stamp, before] = [stampAt(join(library.folder, path), library.compiler), known[path]];
    entries[path] = stamp && before?.stamp === stamp ? before : entryOf(library, kind, path, stamp);
    if (entries[path] === before) continue;
    progress?.(`Reading the library ${progressBar(index, files.length)}`);
    // Yield to the event loop, so that a large library does not block the daemon's other work.
    await nextTurn();
  }
  return entries;
}

const pagesIn = (entries: Entries): Listed[] =>
  Object.values(entries).flatMap((entry) => ("listed" in entry ? entry.listed : []));

/**
 * True if the library has a private card or topic, and either such a document or any topic is new or has
 * changed. A changed topic counts because it may quote a private card.
 */
function bearsOnPrivacy(entries: Entries, known: Entries): boolean {
  const pages = pagesIn(entries);
  const hashes = new Map(pagesIn(known).map(({ path, hash }) => [path, hash]));
  const hasChanged = ({ path, hash }: Listed): boolean => hashes.get(path) !== hash;
  return (
    pages.some(isPrivateCardOrTopic) &&
    pages.some((one) => hasChanged(one) && (isPrivateCardOrTopic(one) || one.kind === "topic"))
  );
}

/**
 * Runs `keepPrivate`, and returns a warning if that fails. The daemon and a command often see the same change
 * at once, so a lock makes one wait for the other.
 */
async function tryToKeepPrivate(library: Library, entries: Entries): Promise<string | undefined> {
  const stillThere = "A private page may still be in git's index, or quoted by a shared topic.";
  try {
    const isDone = await withLock(
      library.memo(),
      "privacy",
      { waitMs: LIBRARY.lockWaitMs.search },
      async () => {
        keepPrivate(library, pagesIn(await readEntries(library, entries)));
        return true;
      },
    );
    return isDone ? undefined : `${stillThere} Another process is at work on that.`;
  } catch (error) {
    return `${stillThere} ${messageOf(error)}${error instanceof WaysignError ? ` ${error.next}` : ""}`;
  }
}

function entryOf({ folder, redactStored }: Library, kind: DocumentKind, path: string, stamp: string): Entry {
  try {
    const page = readPage(folder, path);
    const document = documentOf(kind, path, page, redactStored);
    const { sections, head, ...identity } = document;
    const card = kind === "card" ? cardOf(page) : undefined;
    const listed = {
      ...identity,
      ...head,
      hash: derivedId(16, String(STEMS_VERSION), JSON.stringify(document)),
      missing: card?.missing ?? [],
      sourceTextHash: card && hashOfSourceText(card),
      isOutdated: isOutdated(page),
      ...(kind === "topic" && { quotes: quotedCards(page) }),
      onlyFor: page.field("knowledge_base") || undefined,
    };
    return { stamp, listed };
  } catch (error) {
    if (error instanceof PageFault) return { stamp, fault: error.message };
    throw error;
  }
}

function keep(library: Library, stored: Stored): void {
  try {
    keepGitIgnores(library.folder, pagesIn(stored.entries));
    replaceFile(fileOf(library.memo()), JSON.stringify(stored));
  } catch {
    // A sandbox may forbid these writes. That only costs time: the next call parses the changed files again.
  }
}

/**
 * Keeps one document per namespace and id, and reports the other files as problems. A private file wins over
 * a shared one with the same id, because the shared one may be its older version that git has brought back.
 */
function catalogueOf(entries: Entries): Catalogue {
  const byKey = new Map<string, Listed>();
  for (const page of pagesIn(entries)) {
    const first = byKey.get(documentKey(page));
    if (!first || (first.visibility === "team" && page.visibility === "private"))
      byKey.set(documentKey(page), page);
  }
  const problems = Object.entries(entries).flatMap(([path, entry]) => {
    if ("fault" in entry) return { path, message: `It ${entry.fault}.` };
    const counted = byKey.get(documentKey(entry.listed))?.path;
    return counted === path ? [] : { path, message: `It has the same id as ${counted}.` };
  });
  return { documents: [...byKey.values()], problems, warnings: [] };
}

function tooMany({ folder }: Library): WaysignError {
  return new WaysignError("too_large", {
    message: `The library in ${folder} has more than ${LIBRARY.files} files.`,
    next: "Move some out of it, old traces first.",
  });
}
