// Finds failures by a person's words. A bounded set of candidates is ranked in memory, and that nearly always
// fills the first page. Only a request for more than those reads the other failures that have common words.
// The order is the same whatever the limit, so that a longer answer begins with the shorter one.
import { tokensOf } from "../../core/search/tokens.ts";
import { correctedQueries, correctionsAmong, guessesFor } from "../../core/search/typos.ts";
import type { Transaction } from "../drivers/database.ts";
import {
  CANDIDATE_COLUMNS,
  countTokens,
  findCandidates,
  isFixedOr,
  ONE_PER_FAILURE,
  type SearchCandidate,
  WITH_FIX_FIRST,
} from "./candidates.ts";
import { scoped } from "./entries.ts";
import { COVERAGE_MIN, type QueryWord, totalWeight, WordQuery, type WordScore } from "./word-query.ts";

interface WordSearch {
  scopeIds: readonly string[];
  text: string;
  fixedOr: readonly string[] | undefined;
  limit: number;
}

/** Sums of weights differ in their last digits, with the order in which they are added. */
const ROUNDING = 1e-9;

/** Gives the failures that have every word, and then those that have enough of them. */
export async function findByWords(
  transaction: Transaction,
  search: WordSearch,
): Promise<(SearchCandidate & WordScore)[]> {
  const { scopeIds, text, fixedOr, limit } = search;
  const typed = await countTokens(transaction, scopeIds, [...tokensOf(text)]);
  const guesses = guessesFor(text, (word) => typed.get(word) ?? 0);
  const guessed = await countTokens(transaction, scopeIds, [...new Set([...guesses.values()].flat())]);
  const corrections = correctionsAmong(guesses, (word) => guessed.get(word) ?? 0);
  const query = new WordQuery(text, corrections, new Map([...typed, ...guessed]));

  const texts = [text, ...correctedQueries(text, corrections).map((corrected) => corrected.text)];
  const { candidates, common } = await findCandidates(transaction, scopeIds, { texts, fixedOr });
  const ranked = query.rank(candidates);
  const found = ranked.filter(({ hasEveryWord }) => hasEveryWord);

  async function addOthers(words: readonly QueryWord[], share: number): Promise<void> {
    // A failure that has any other word is among the candidates already.
    const commonWords = words.filter(({ forms }) =>
      forms.some(({ terms }) => terms.every((term) => common.has(term))),
    );
    const weightMin = share * totalWeight(words) - ROUNDING;
    if (found.length >= limit || commonWords.length === 0 || totalWeight(commonWords) < weightMin) return;
    const rest = { ...search, limit: limit - found.length };
    const others = await entriesWith(transaction, rest, { words: commonWords, weightMin }, [
      ...candidates,
      ...found,
    ]);
    found.push(...others.map((entry) => ({ ...entry, ...query.score(entry) })));
  }
  await addOthers(query.corrected, 1);
  found.push(...ranked.filter(({ hasEveryWord }) => !hasEveryWord));
  await addOthers(query.typed, COVERAGE_MIN);
  return found.slice(0, limit);
}

/** The entries whose `words` weigh at least `weightMin`: the heaviest first, and then those with a fix. */
function entriesWith(
  transaction: Transaction,
  { scopeIds, fixedOr, limit }: WordSearch,
  { words, weightMin }: { words: readonly QueryWord[]; weightMin: number },
  except: readonly SearchCandidate[],
): Promise<SearchCandidate[]> {
  const parameters: unknown[] = [
    scopeIds,
    fixedOr ?? null,
    except.map(({ fingerprint }) => fingerprint),
    limit,
  ];
  const bind = (value: unknown): string => `$${parameters.push(value)}`;
  const has = ({ forms }: QueryWord): string => {
    const sets = forms.flatMap(({ terms }) => scopeIds.map((scopeId) => scoped(scopeId, terms)));
    return `(${sets.map((tokens) => `tokens @> ${bind(tokens)}::text[]`).join(" OR ")})`;
  };
  const weight = words.map((word) => `${has(word)}::integer * ${bind(word.weight)}::float8`).join(" + ");
  // The index cannot add up weights, so it is given the words without which the sum is out of reach.
  const rarestFirst = words.toSorted((first, second) => second.weight - first.weight);
  const required = words.filter((word) => totalWeight(words) - word.weight < weightMin);
  const oneOf = rarestFirst.filter((_, index) => totalWeight(rarestFirst.slice(index)) >= weightMin);
  const indexed = required.length > 0 ? required.map(has).join(" AND ") : oneOf.map(has).join(" OR ");
  // Appending to `scope_id` keeps the planner from reading the whole scope in the order of its primary key.
  return transaction.query(
    `SELECT ${CANDIDATE_COLUMNS} FROM (
       SELECT ${ONE_PER_FAILURE} fingerprint, headline, signature, fix_text, ${weight} AS weight FROM search_entries
       WHERE (${indexed}) AND scope_id || '' = ANY($1) AND ${isFixedOr("$2")} AND fingerprint != ALL($3)
         AND ${weight} >= ${bind(weightMin)}
       ORDER BY ${WITH_FIX_FIRST}
     ) AS entry ORDER BY weight DESC, fix_text IS NULL, fingerprint LIMIT $4`,
    parameters,
  );
}
