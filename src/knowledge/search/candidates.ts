// The first step of a search: it picks candidates by the query's rarest tokens, so that the work does not
// grow with the knowledge base. `similarity.ts` then ranks them. A token here is a word in the index.
import type { Transaction } from "../drivers/database.ts";
import { scopedTokens, unscoped } from "./entries.ts";
import type { SearchableTexts, TokenCounts } from "./similarity.ts";

export interface SearchCandidate extends SearchableTexts {
  fingerprint: string;
}

/**
 * The rarest tokens are each searched on their own, as long as they match no more than this many entries in
 * all.
 */
const RARE_ENTRIES_MAX = 200;
const PROBED_TOKENS = 6;
const OPTIONAL_TOKENS = 3;
const PAIRED_TOKENS = 4;
const ROWS_PER_PROBE = 30;

export const CANDIDATE_COLUMNS = `fingerprint, headline, signature, fix_text AS "fixText"`;

interface Probe {
  tokens: string[];
  rows: number;
}

export interface CandidateQuery {
  text: string;
  /**
   * If given, only failures that have a fix are wanted, and also these fingerprints, which may have one
   * through a link.
   */
  fixedOr?: readonly string[];
}

export async function findCandidates(
  transaction: Transaction,
  scopeId: string,
  { text, fixedOr }: CandidateQuery,
): Promise<{ candidates: SearchCandidate[]; counts: TokenCounts }> {
  const rows = await transaction.query<{ token: string; entries: number }>(
    "SELECT token, entries FROM token_counts WHERE token = ANY($1) ORDER BY entries, token",
    [scopedTokens(scopeId, text)],
  );
  const counts = new Map(rows.map(({ token, entries }) => [unscoped(token), entries]));
  if (rows.length === 0) return { candidates: [], counts };
  // With a LIMIT the planner prefers a sequential scan, expecting early matches. Rare tokens make that very
  // slow.
  await transaction.script("SET LOCAL enable_seqscan = off; SET LOCAL jit = off");
  const candidates = await transaction.query<SearchCandidate>(
    `SELECT DISTINCT ON (fingerprint) ${CANDIDATE_COLUMNS}
     FROM jsonb_to_recordset($2::text::jsonb) AS probe (tokens text[], rows integer), LATERAL (
       SELECT * FROM search_entries
       WHERE tokens @> probe.tokens AND ($3::text[] IS NULL OR fix_text IS NOT NULL OR fingerprint = ANY($3))
       LIMIT probe.rows
     ) AS found
     WHERE scope_id = $1`,
    [scopeId, JSON.stringify(probesFor(rows)), fixedOr ?? null],
  );
  return { candidates, counts };
}

/**
 * A probe is a set of tokens that an entry must all contain. Any rare token may be noise, such as a name that
 * differs between runs, so some probes leave out each of the rarest.
 */
function probesFor(rarestFirst: readonly { token: string; entries: number }[]): Probe[] {
  const probes: Probe[] = [];
  let total = 0;
  for (const { token, entries } of rarestFirst) {
    total += entries;
    if (total > RARE_ENTRIES_MAX) break;
    probes.push({ tokens: [token], rows: entries });
  }
  // The remaining tokens are too common to search alone, so they are searched in combinations.
  const common = rarestFirst.slice(probes.length).map(({ token }) => token);
  const required = common.slice(0, PROBED_TOKENS);
  const paired = common.slice(0, PAIRED_TOKENS);
  const together = [
    required,
    ...required.slice(0, OPTIONAL_TOKENS).map((left) => required.filter((token) => token !== left)),
    ...paired.flatMap((first, index) => paired.slice(index + 1).map((second) => [first, second])),
  ];
  return [
    ...probes,
    ...together.filter((tokens) => tokens.length > 0).map((tokens) => ({ tokens, rows: ROWS_PER_PROBE })),
  ];
}
