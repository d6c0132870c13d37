// Queries both indexes and merges their answers: the knowledge base has the shared documents, and the private
// index has the caller's own private ones.
import type { RequestOf } from "../../../knowledge/knowledge.ts";
import type { Evidence, FoundByWords, RankedEvidence, SectionUse } from "../../../knowledge/library/types.ts";
import type { LibraryState } from "../library.ts";
import { countUses } from "../private-index/counts.ts";
import { readPrivateIndex, writePrivateIndex } from "../private-index/database.ts";
import { mergePrivateByWords } from "../private-index/keyword-search.ts";
import { bestFirst, readPrivateDocument } from "../private-index/sections.ts";
import { findNearest } from "../private-index/vectors.ts";
import type { LibraryAccess } from "./access.ts";

export type CountedSection = Pick<Evidence, "namespace" | "id" | "section" | "visibility">;

/**
 * Locates the private index. Undefined for a remote caller, who must not see the service's private documents.
 */
const privateStateOf = ({ library, isRemote }: LibraryAccess): LibraryState | undefined =>
  isRemote ? undefined : library.existingState();

export async function findByWords(
  access: LibraryAccess,
  request: RequestOf<"libraryFind">,
): Promise<FoundByWords & { hasShared: boolean }> {
  const shared = await access.index.libraryFind(request);
  const all =
    readPrivateIndex(privateStateOf(access), (db) => mergePrivateByWords(db, request, shared)) ?? shared;
  return { ...all, hasShared: shared.sections > 0 };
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
