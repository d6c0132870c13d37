// Queries both indexes and merges their answers: the knowledge base has the shared documents, and the private
// index has the caller's own private ones.
import { WaysignError } from "../../../core/errors.ts";
import type { Frequency } from "../../../core/search/question.ts";
import type { LibraryIndex, RequestOf } from "../../../knowledge/knowledge.ts";
import type { Evidence, FoundByWords, RankedEvidence, SectionUse } from "../../../knowledge/library/types.ts";
import { REQUEST_LIMITS } from "../../../knowledge/limits.ts";
import type { LibraryState } from "../library.ts";
import { countUses } from "../private-index/counts.ts";
import { readPrivateIndex, writePrivateIndex } from "../private-index/database.ts";
import { countPrivateTerms, mergePrivateByWords } from "../private-index/keyword-search.ts";
import { bestFirst, readPrivateDocument } from "../private-index/sections.ts";
import { findNearest } from "../private-index/vectors.ts";
import type { LibraryAccess } from "./access.ts";

export type CountedSection = Pick<Evidence, "namespace" | "id" | "section" | "visibility">;

/**
 * Locates the private index. Undefined for a remote caller, who must not see the service's private documents.
 */
const privateStateOf = ({ library, isRemote }: LibraryAccess): LibraryState | undefined =>
  isRemote ? undefined : library.existingState();

/** What a keyword search needs of the knowledge base. */
export type SharedWords = Pick<LibraryIndex, "libraryFind" | "libraryTerms">;

/** Stands in for a knowledge base that is unreachable. */
export const NO_SHARED_WORDS: SharedWords = {
  libraryFind: async () => ({ sections: 0, found: [] }),
  libraryTerms: async () => [],
};

export async function findByWords(
  access: LibraryAccess,
  index: SharedWords,
  request: RequestOf<"libraryFind">,
): Promise<FoundByWords & { hasShared: boolean }> {
  const shared = await index.libraryFind(request);
  const all =
    readPrivateIndex(privateStateOf(access), (db) => mergePrivateByWords(db, request, shared)) ?? shared;
  return { ...all, hasShared: shared.sections > 0 };
}

export async function countTerms(
  access: LibraryAccess,
  index: SharedWords,
  { view, terms }: RequestOf<"libraryTerms">,
): Promise<Frequency> {
  const own = new Map(readPrivateIndex(privateStateOf(access), (db) => countPrivateTerms(db, view, terms)));
  const asked = index
    .libraryTerms({ view, terms: terms.slice(0, REQUEST_LIMITS.rows) })
    .catch((error: unknown) => {
      // An older service lacks the call. Its sections are then found only by words that are spelt right.
      if (error instanceof WaysignError && error.code === "not_found") return [];
      throw error;
    });
  const shared = new Map(await asked);
  return (term) => (own.get(term) ?? 0) + (shared.get(term) ?? 0);
}

/**
 * The knowledge base is asked only if it has shared sections to search (`hasShared`), because a server
 * without pgvector cannot compare vectors.
 */
export async function findByMeaning(
  access: LibraryAccess,
  request: RequestOf<"libraryNearest">,
  hasShared: boolean,
): Promise<RankedEvidence[]> {
  const own = readPrivateIndex(privateStateOf(access), (db) => findNearest(db, request)) ?? [];
  return bestFirst([...own, ...(hasShared ? await access.index.libraryNearest(request) : [])]);
}

/**
 * Reads one document. If several have this id, the one in the earliest namespace wins, and within a namespace
 * the private one.
 */
export async function readSections(
  access: LibraryAccess,
  { view, id }: RequestOf<"libraryRead">,
): Promise<Evidence[]> {
  const own = readPrivateIndex(privateStateOf(access), (db) => readPrivateDocument(db, view, id)) ?? [];
  const namespaces = view.namespaces.slice(0, own[0] && view.namespaces.indexOf(own[0].namespace));
  if (namespaces.length === 0) return own;
  const shared = await access.index.libraryRead({ view: { ...view, namespaces }, id });
  return shared.length > 0 ? shared : own;
}

export async function recordUse(
  access: LibraryAccess,
  sections: readonly CountedSection[],
  use: SectionUse,
): Promise<void> {
  const keysOf = (wanted: CountedSection["visibility"]) =>
    sections
      .filter(({ visibility }) => visibility === wanted)
      .map(({ namespace, id, section }) => ({ namespace, id, section }));
  const [privateKeys, keys] = [keysOf("private"), keysOf("team")];
  const state = privateStateOf(access);
  if (state && privateKeys.length > 0) writePrivateIndex(state, (db) => countUses(db, privateKeys, use));
  if (keys.length === 0) return;
  if (use === "returned") await access.index.libraryReturned({ keys });
  else await access.index.libraryJudge({ verdicts: keys.map((key) => ({ ...key, verdict: use })) });
}
