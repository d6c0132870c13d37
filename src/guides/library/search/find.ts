// Searches the library. Keyword search always runs. If their models are configured, a search by embeddings is
// fused with it, and a judge model drops irrelevant results. A search result is one section of a document,
// which the docs call evidence.

import { WaysignError } from "../../../core/errors.ts";
import { plural } from "../../../core/text/text.ts";
import type {
  DocumentKind,
  Evidence,
  LibraryView,
  RankedEvidence,
  SectionUse,
} from "../../../knowledge/library/types.ts";
import { embedLibrary } from "../indexing/embeddings.ts";
import { refreshPrivateIndex } from "../indexing/refresh.ts";
import { PROVIDER } from "../limits.ts";
import { embed } from "../providers/embed.ts";
import type { Provider } from "../providers/provider.ts";
import { indexRecentEdits, type LibraryAccess } from "./access.ts";
import {
  type CountedSection,
  findByMeaning,
  NO_SHARED_WORDS,
  readSections,
  recordUse,
} from "./both-indexes.ts";
import { searchByWords, sectionsOfKind } from "./by-words.ts";
import { fuseRankings, type LibrarySearchResult } from "./fuse.ts";
import { judgeRelevance } from "./judge.ts";

export interface LibraryQuery {
  /** The question, already redacted. */
  text: string;
  namespaces?: readonly string[];
  kind?: DocumentKind;
  limit: number;
  /** The part of the merged matches that the caller will show, if not all. Only that counts as returned. */
  page?: { offset: number; end: number };
  /** Set for words that somebody has typed, and never for a failure's output. */
  forgivesTypos?: boolean;
  /** Whether to add the returned results and the judge's verdicts to the sections' counts of use. */
  counts: boolean;
}

export type SearchStageStatus = "ok" | "partial" | "failed" | "not_needed";

/**
 * The status of each stage of a search, for the packet's `sources`. A stage is absent if it has no model, and
 * all are absent if there are no sections to search.
 */
export interface LibrarySearchStatus {
  library?: "ok" | "unavailable";
  embeddings?: SearchStageStatus;
  judge?: SearchStageStatus;
}

export interface LibrarySearchOutcome {
  results: LibrarySearchResult[];
  sources: LibrarySearchStatus;
  warnings: string[];
}

export async function searchLibrary(
  access: LibraryAccess,
  query: LibraryQuery,
): Promise<LibrarySearchOutcome> {
  const { library, isRemote } = access;
  const warnings = await indexRecentEdits(access);
  const view = library.view(query.namespaces, isRemote);
  const { sections, found, typos, hasShared } = await searchByWords(access, access.index, view, query);
  if (sections === 0) return { results: [], sources: {}, warnings };

  const sources: LibrarySearchStatus = { library: "ok" };
  const deadlineMs = library.workspace.config.settings["providers.search_deadline"];
  /**
   * Runs a stage that needs a model. If the model is not configured or fails, the search continues with
   * `fallback`.
   */
  async function stage<T>(
    role: "embeddings" | "judge",
    fallback: T,
    work: (provider: Provider) => Promise<StageOutcome<T>>,
  ): Promise<T> {
    const provider = library.providers[role];
    if (!provider) return fallback;
    const { results, status, warning } = await work({ ...provider, deadlineMs }).catch(
      (error: unknown): StageOutcome<T> => {
        if (!(error instanceof WaysignError)) throw error;
        return {
          results: fallback,
          status: "failed",
          warning: providerWarning(access, provider, error),
        };
      },
    );
    sources[role] = status;
    if (warning) warnings.push(warning);
    return results;
  }
  const fused = fuseRankings(
    found,
    await stage("embeddings", [], (provider) =>
      searchByMeaning(access, provider, { view, hasShared }, query),
    ),
    typos,
  );
  const kept = await stage("judge", fused, (provider) => applyJudge(access, provider, fused, query));
  return { results: kept.slice(0, query.limit), sources, warnings };
}

/** Searches only the private index, by keywords. This is for when the knowledge base is unreachable. */
export async function searchPrivateIndex(
  access: LibraryAccess,
  query: LibraryQuery,
): Promise<LibrarySearchResult[]> {
  const { library, isRemote } = access;
  if (isRemote || !library.hasDocuments) return [];
  await refreshPrivateIndex(library);
  const view = library.view(query.namespaces, isRemote);
  const { found, typos } = await searchByWords(access, NO_SHARED_WORDS, view, query);
  return fuseRankings(found, [], typos).slice(0, query.limit);
}

/**
 * A remote caller is told only which provider failed, because the details concern the service's own
 * configuration.
 */
export function providerWarning(
  { isRemote }: LibraryAccess,
  { role }: Provider,
  error: WaysignError,
): string {
  return isRemote ? `The provider (${role}) failed.` : `${error.message} ${error.next}`;
}

/** Reads all sections of one document from the indexes, in order. */
export async function readIndexedDocument(
  access: LibraryAccess,
  id: string,
  namespaces: readonly string[] | undefined,
): Promise<{ sections: Evidence[]; warnings: string[] }> {
  const warnings = await indexRecentEdits(access);
  const view = access.library.view(namespaces, access.isRemote);
  return { sections: await readSections(access, { view, id }), warnings };
}

interface StageOutcome<T> {
  results: T;
  status: SearchStageStatus;
  warning?: string;
}

async function searchByMeaning(
  access: LibraryAccess,
  provider: Provider,
  { view, hasShared }: { view: LibraryView; hasShared: boolean },
  query: LibraryQuery,
): Promise<StageOutcome<RankedEvidence[]>> {
  const { library, connection } = access;
  const [values = []] = await embed(provider, [query.text]);
  const { isComplete } = await embedLibrary(library, provider, connection, {
    dimensions: values.length,
    batchesMax: 1,
    waitMs: 0,
  });
  const embedding = { model: provider.model, values };
  // A nearest-neighbour search always returns something, even for a question with no answer, so distant
  // results are dropped.
  const closenessMin = library.workspace.config.settings["providers.min_similarity"];
  const results = await sectionsOfKind(query, async (limit) => {
    const nearest = await findByMeaning(access, { view, embedding, limit }, hasShared);
    return nearest.filter(({ closeness }) => closeness >= closenessMin);
  });
  if (isComplete) return { results, status: "ok" };
  return {
    results,
    status: "partial",
    warning:
      "Some sections are found only by their words, until `waysign library reindex` or the daemon has embedded them.",
  };
}

async function applyJudge(
  access: LibraryAccess,
  provider: Provider,
  fused: readonly LibrarySearchResult[],
  { text, limit, page, counts }: LibraryQuery,
): Promise<StageOutcome<LibrarySearchResult[]>> {
  const judged = fused.slice(0, Math.max(limit, PROVIDER.judgedResults));
  if (judged.length === 0) return { results: [], status: "not_needed" };
  const verdicts = await judgeRelevance(provider, text, judged);
  const having = (verdict: boolean | undefined): LibrarySearchResult[] =>
    judged.filter((_, index) => verdicts[index] === verdict);
  // A later page has the earlier ones judged again, and their verdicts must not count twice.
  if (counts && !page?.offset) {
    await countUse(access, having(true), "relevant");
    await countUse(access, having(false), "irrelevant");
  }
  const results = judged.flatMap((result, index) =>
    verdicts[index] === false ? [] : { ...result, isJudgedRelevant: verdicts[index] },
  );
  const missing = having(undefined).length;
  if (missing === 0) return { results, status: "ok" };
  return {
    results,
    status: "partial",
    warning: `The judge gave no verdict on ${plural(missing, "result")}, which stayed.`,
  };
}

/**
 * Counts a use of these sections during a search. Failing to count does not fail the search, because the
 * caller's token may be read-only.
 */
export async function countUse(
  access: LibraryAccess,
  sections: readonly CountedSection[],
  use: SectionUse,
): Promise<void> {
  if (!access.library.workspace.config.settings["library.counts"]) return;
  try {
    await recordUse(access, sections, use);
  } catch (error) {
    if (!(error instanceof WaysignError)) throw error;
  }
}
