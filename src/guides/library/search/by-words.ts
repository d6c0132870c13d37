// The keyword stage of a library search, with its filter by kind and its forgiveness of typos.
import { fetchEnough } from "../../../core/search/enough.ts";
import { findDespiteTypos } from "../../../core/search/misspelt-question.ts";
import type { Typo } from "../../../core/search/typos.ts";
import type { DocumentKind, LibraryView, RankedEvidence } from "../../../knowledge/library/types.ts";
import { REQUEST_LIMITS } from "../../../knowledge/limits.ts";
import type { LibraryAccess } from "./access.ts";
import { countTerms, findByWords, type SharedWords } from "./both-indexes.ts";

interface Wanted {
  kind?: DocumentKind;
  limit: number;
}

/** This many more results are fetched than returned, because fusion, feedback and the judge reorder or drop some. */
const SPARE_RESULTS = 17;

/** The best sections of the wanted kind, from a ranking of all kinds. */
export function sectionsOfKind(
  { kind, limit }: Wanted,
  fetch: (limit: number) => Promise<RankedEvidence[]>,
): Promise<RankedEvidence[]> {
  const [wanted, limitMax] = [limit + SPARE_RESULTS, REQUEST_LIMITS.rows];
  if (!kind) return fetch(Math.min(wanted, limitMax));
  return fetchEnough(fetch, ({ head }) => head.kind === kind, { wanted, limitMax });
}

export async function searchByWords(
  access: LibraryAccess,
  index: SharedWords,
  view: LibraryView,
  query: Wanted & { text: string; forgivesTypos?: boolean },
): Promise<{ found: RankedEvidence[]; typos: Typo[]; sections: number; hasShared: boolean }> {
  let size = { sections: 0, hasShared: false };
  const find = (text: string): Promise<RankedEvidence[]> =>
    sectionsOfKind(query, async (limit) => {
      const { found, sections, hasShared } = await findByWords(access, index, { view, text, limit });
      size = { sections, hasShared };
      return found;
    });
  const outcome = query.forgivesTypos
    ? await findDespiteTypos(query.text, {
        find,
        count: (terms) => countTerms(access, index, { view, terms }),
        // In an empty library no correction could find more.
        coverageOf: (found) =>
          size.sections === 0 ? 1 : Math.max(0, ...found.map(({ closeness }) => closeness)),
      })
    : { found: await find(query.text), typos: [] };
  return { ...outcome, ...size };
}
