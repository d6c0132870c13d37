// Keeps the entries and the counts of their tokens. The caller holds the scope's lock.
import { derivedId } from "../../core/hash.ts";
import { tokensOf } from "../../core/search/tokens.ts";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import type { Transaction } from "../drivers/database.ts";
import { CURRENT_VERSION_ID } from "../fixes/current-version.ts";
import type { SearchableTexts } from "./similarity.ts";

interface SearchEntry extends SearchableTexts {
  fingerprint: string;
  code: string | null;
  tool: string | null;
}

const FIX_TEXT_CHARS_MAX = 4000;
const SCOPE_KEY_CHARS = 6;

const PROJECT_FAILURES = `SELECT fingerprint, headline, signature, code, tool FROM failures
  WHERE project_id = $1 AND fingerprint = ANY($2)`;

const GLOBALLY_FIXED_FAILURES = `SELECT DISTINCT ON (fingerprint) fingerprint, headline, signature, code, tool
  FROM fixes, jsonb_to_record(sighting -> 'failure') AS failure (headline text, signature text, code text, tool text)
  WHERE scope_id = $1 AND fingerprint = ANY($2) ORDER BY fingerprint, id`;

/** A project's entry includes the fixes that the project has made global. A rejected fix would crowd out others. */
const FIX_TEXT = `SELECT left(string_agg(current.text, E'\\n' ORDER BY fixes.id), ${FIX_TEXT_CHARS_MAX})
  FROM fixes, LATERAL (SELECT text, verdict FROM fix_versions WHERE id = ${CURRENT_VERSION_ID} LIMIT 1) AS current
  WHERE fixes.fingerprint = source.fingerprint AND $1 IN (scope_id, project_id) AND current.verdict IS DISTINCT FROM 'rejected'`;

export function scopedTokens(scopeId: string, ...texts: (string | null)[]): string[] {
  const key = derivedId(SCOPE_KEY_CHARS, scopeId);
  return [...new Set(texts.flatMap((text) => [...tokensOf(text ?? "")]))].map((token) => key + token);
}

export const unscoped = (token: string): string => token.slice(SCOPE_KEY_CHARS);

/** Makes the entries for these fingerprints what the failures and fixes now say, which may be nothing. */
export async function reindex(
  transaction: Transaction,
  scopeId: string,
  fingerprints: readonly string[],
): Promise<void> {
  if (fingerprints.length === 0) return;
  const sources = await transaction.query<SearchEntry>(
    `SELECT source.*, (${FIX_TEXT}) AS "fixText"
     FROM (${scopeId === GLOBAL_SCOPE ? GLOBALLY_FIXED_FAILURES : PROJECT_FAILURES}) AS source`,
    [scopeId, fingerprints],
  );
  const removed = await transaction.query<{ tokens: string[] }>(
    "DELETE FROM search_entries WHERE scope_id = $1 AND fingerprint = ANY($2) RETURNING tokens",
    [scopeId, fingerprints],
  );
  const added = sources.map(({ fixText, ...entry }) => ({
    ...entry,
    scope_id: scopeId,
    fix_text: fixText,
    tokens: scopedTokens(scopeId, entry.headline, entry.signature, fixText),
  }));
  await transaction.query(
    "INSERT INTO search_entries SELECT * FROM jsonb_populate_recordset(NULL::search_entries, $1::text::jsonb)",
    [JSON.stringify(added)],
  );
  await updateTokenCounts(transaction, added, removed);
}

async function updateTokenCounts(
  transaction: Transaction,
  added: readonly { tokens: string[] }[],
  removed: readonly { tokens: string[] }[],
): Promise<void> {
  const changes = new Map<string, number>();
  for (const token of added.flatMap(({ tokens }) => tokens))
    changes.set(token, (changes.get(token) ?? 0) + 1);
  for (const token of removed.flatMap(({ tokens }) => tokens))
    changes.set(token, (changes.get(token) ?? 0) - 1);
  const rows = [...changes]
    .filter(([, change]) => change !== 0)
    .map(([token, entries]) => ({ token, entries }));
  await transaction.query(
    `INSERT INTO token_counts SELECT * FROM jsonb_populate_recordset(NULL::token_counts, $1::text::jsonb)
     ON CONFLICT (token) DO UPDATE SET entries = token_counts.entries + excluded.entries`,
    [JSON.stringify(rows)],
  );
  // A token is text of a failure, and must not outlast it.
  const lowered = rows.filter(({ entries }) => entries < 0).map(({ token }) => token);
  if (lowered.length > 0)
    await transaction.query("DELETE FROM token_counts WHERE token = ANY($1) AND entries <= 0", [lowered]);
}
