// The first step of a search: it picks candidates by the query's rarest tokens, so that the work does not
// grow with the knowledge base. They are then ranked in memory. A token here is a word in the index.
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import type { Queryable, Transaction } from "../drivers/database.ts";
import { scoped, scopedTokens, unscoped } from "./entries.ts";
import type { SearchableTexts } from "./similarity.ts";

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

/**
 * A failure may have an entry in both the project and the global scope. A query that selects with the first
 * of these and orders by the second keeps one, preferring the one with a fix.
 */
export const ONE_PER_FAILURE = "DISTINCT ON (fingerprint)";
export const WITH_FIX_FIRST = `fingerprint, fix_text IS NULL, scope_id = '${GLOBAL_SCOPE}'`;

interface CountedToken {
  token: string;
  entries: number;
}

interface Probe {
  tokens: string[];
  rows: number;
}

export interface CandidateQuery {
  /** The query's text, and any corrections of it. */
  texts: readonly string[];
  /**
   * If given, only failures that have a fix are wanted, and also these fingerprints, which may have one
   * through a link.
   */
  fixedOr?: readonly string[];
}

export interface Candidates {
  candidates: SearchCandidate[];
  /** The tokens that were too common to search alone. For any other, every entry with it is a candidate. */
  common: Set<string>;
}

/** The SQL condition for `fixedOr`, which is bound to `parameter`. */
export const isFixedOr = (parameter: string): string =>
  `(${parameter}::text[] IS NULL OR fix_text IS NOT NULL OR fingerprint = ANY(${parameter}))`;

/** How many entries have each of these tokens, in all of the scopes together. */
export async function countTokens(
  db: Queryable,
  scopeIds: readonly string[],
  tokens: readonly string[],
): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  const wanted = scopeIds.flatMap((scopeId) => scoped(scopeId, tokens));
  for (const { token, entries } of await rarestFirst(db, wanted))
    counts.set(unscoped(token), entries + (counts.get(unscoped(token)) ?? 0));
  return counts;
}

async function rarestFirst(db: Queryable, tokens: readonly string[]): Promise<CountedToken[]> {
  if (tokens.length === 0) return [];
  return db.query("SELECT token, entries FROM token_counts WHERE token = ANY($1) ORDER BY entries, token", [
    tokens,
  ]);
}

/** Gives the candidates of all the scopes, each failure once. */
export async function findCandidates(
  transaction: Transaction,
  scopeIds: readonly string[],
  { texts, fixedOr }: CandidateQuery,
): Promise<Candidates> {
  const queries = scopeIds.flatMap((scopeId) => texts.map((text) => new Set(scopedTokens(scopeId, text))));
  const counted = await rarestFirst(
    transaction,
    queries.flatMap((tokens) => [...tokens]),
  );
  if (counted.length === 0) return { candidates: [], common: new Set() };
  const plans = queries.map((tokens) => probesFor(counted.filter(({ token }) => tokens.has(token))));
  // With a LIMIT the planner prefers a sequential scan, expecting early matches. Rare tokens make that very
  // slow.
  await transaction.script("SET LOCAL enable_seqscan = off");
  const candidates = await transaction.query<SearchCandidate>(
    `SELECT ${ONE_PER_FAILURE} ${CANDIDATE_COLUMNS}
     FROM (SELECT DISTINCT * FROM jsonb_to_recordset($2::text::jsonb) AS given (tokens text[], rows integer)) AS probe,
       LATERAL (SELECT * FROM search_entries WHERE tokens @> probe.tokens AND ${isFixedOr("$3")} LIMIT probe.rows) AS found
     WHERE scope_id = ANY($1) ORDER BY ${WITH_FIX_FIRST}`,
    [scopeIds, JSON.stringify(plans.flatMap(({ probes }) => probes)), fixedOr ?? null],
  );
  return { candidates, common: new Set(plans.flatMap(({ common }) => common.map(unscoped))) };
}

/**
 * A probe is a set of tokens that an entry must all contain. Any rare token may be noise, such as a name that
 * differs between runs, so some probes leave out each of the rarest.
 */
function probesFor(counted: readonly CountedToken[]): { probes: Probe[]; common: string[] } {
  const probes: Probe[] = [];
  let total = 0;
  for (const { token, entries } of counted) {
    total += entries;
    if (total > RARE_ENTRIES_MAX) break;
    probes.push({ tokens: [token], rows: entries });
  }
  // The remaining tokens are too common to search alone, so they are searched in combinations.
  const common = counted.slice(probes.length).map(({ token }) => token);
  const required = common.slice(0, PROBED_TOKENS);
  const paired = common.slice(0, PAIRED_TOKENS);
  const together = [
    required,
    ...required.slice(0, OPTIONAL_TOKENS).map((left) => required.filter((token) => token !== left)),
    ...paired.flatMap((first, index) => paired.slice(index + 1).map((second) => [first, second])),
  ];
  for (const tokens of together) if (tokens.length > 0) probes.push({ tokens, rows: ROWS_PER_PROBE });
  return { probes, common };
}
