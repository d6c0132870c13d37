// Queries both indexes and merges their answers: the knowledge base has the shared documents, and the private
// index has the caller's own private ones.
import type { RequestOf } from "../../../knowledge/knowledge.ts";
import type {
  Evidence,
  FoundByWords,
  RankedEvidence,
  Use,
} from "../../../knowledge/library/library-index.ts";
import type { Memo } from "../library.ts";
import { countUses } from "../private-index/counts.ts";
import { readPrivate, writePrivate } from "../private-index/database.ts";
import { withPrivateByWords } from "../private-index/keyword-search.ts";
import { bestFirst, readDocument } from "../private-index/sections.ts";
import { findNearest } from "../private-index/vectors.ts";
import type { LibraryAccess } from "./access.ts";

export type Counted = Pick<Evidence, "namespace" | "id" | "section" | "visibility">;

/**
 * Locates the private index. Undefined for a remote caller, who must not see the service's private documents.
 */
const privateMemo = ({ library, isRemote }: LibraryAccess): Memo | undefined =>
  isRemote ? undefined : library.existingMemo();

export async function findByWords(
  access: LibraryAccess,
  request: RequestOf<"libraryFind">,
): Promise<FoundByWords & { hasShared: boolean }> {
  const shared = await access.index.libraryFind(request);
  const all = readPrivate(privateMemo(access), (db) => withPrivateByWords(db, request, shared)) ?? shared;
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
  const own = readPrivate(privateMemo(access), (db) => findNearest(db, request)) ?? [];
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
  const own = readPrivate(privateMemo(access), (db) => readDocument(db, view, id)) ?? [];
  const namespaces = view.namespaces.slice(0, own[0] && view.namespaces.indexOf(own[0].namespace));
  if (namespaces.length === 0) return own;
  const shared = await access.index.libraryRead({ view: { ...view, namespaces }, id });
  return shared.length > 0 ? shared : own;
}

export async function recordUse(
  access: LibraryAccess,
  evidence: readonly Counted[],
  use: Use,
): Promise<void> {
  const keysOf = (wanted: Counted["visibility"]) =>
    evidence
      .filter(({ visibility }) => visibility === wanted)
      .map(({ namespace, id, section }) => ({ namespace, id, section }));
  const [own, keys, memo] = [keysOf("private"), keysOf("team"), privateMemo(access)];
  if (memo && own.length > 0) writePrivate(memo, (db) => countUses(db, own, use));
  if (keys.length === 0) return;
  if (use === "returned") await access.index.libraryReturned({ keys });
  else await access.index.libraryJudge({ verdicts: keys.map((key) => ({ ...key, verdict: use })) });
}
