// Maintains the search index: one entry per failure and scope (a project, or "global"), and the number of
// entries that contain each token. The caller must hold the scope's lock.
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

/**
 * The text of a failure's fixes. A project's entry includes the fixes that the project has made global.
 * Rejected fixes are left out, because they would crowd out useful ones.
 */
const FIX_TEXT = `SELECT left(string_agg(current.text, E'\\n' ORDER BY fixes.id), ${FIX_TEXT_CHARS_MAX})
  FROM fixes, LATERAL (SELECT text, verdict FROM fix_versions WHERE id = ${CURRENT_VERSION_ID} LIMIT 1) AS current
  WHERE fixes.fingerprint = source.fingerprint AND $1 IN (scope_id, project_id) AND current.verdict IS DISTINCT FROM 'rejected'`;

/** Prefixes each token with a hash of the scope, so that one project's words never widen another's search. */
export function scoped(scopeId: string, tokens: readonly string[]): string[] {
  const key = derivedId(SCOPE_KEY_CHARS, scopeId);
  return tokens.map((token) => key + token);
}

export function scopedTokens(scopeId: string, ...texts: (string | null)[]): string[] {
  return scoped(scopeId, [...new Set(texts.flatMap((text) => [...tokensOf(text ?? "")]))]);
}

export const unscoped = (token: string): string => token.slice(SCOPE_KEY_CHARS);

/**
 * Rebuilds the entries of these fingerprints from the stored failures and fixes. An entry whose failure is
 * gone is deleted.
 */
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
  // A token is part of a failure's text, so it must be deleted with the last failure that contains it.
  const lowered = rows.filter(({ entries }) => entries < 0).map(({ token }) => token);
  if (lowered.length > 0)
    await transaction.query("DELETE FROM token_counts WHERE token = ANY($1) AND entries <= 0", [lowered]);
}
