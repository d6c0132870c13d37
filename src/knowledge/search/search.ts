import type { Database, Queryable } from "../drivers/database.ts";
import type { Found, Knowledge, RequestOf, WholeValue } from "../knowledge.ts";
import { GLOBAL_SCOPE } from "../project-names.ts";
import { fixesWithHistory } from "../store/fixes.ts";
import { linksOf, sameFailures } from "../store/links.ts";
import { CANDIDATE_COLUMNS, type Candidate, candidatesFor } from "./candidates.ts";
import { best } from "./similarity.ts";

const IN_SCOPE = `scope_id IN ($1, '${GLOBAL_SCOPE}')`;

/** In the order in which they are tried. $2 is the value. */
const WHOLE_VALUES: [WholeValue, string][] = [
  [
    "fingerprint",
    `${IN_SCOPE} AND fingerprint IN (
       SELECT lower($2) UNION SELECT fingerprint FROM former_fingerprints WHERE project_id = $1 AND former = lower($2)
     )`,
  ],
  ["code", `${IN_SCOPE} AND lower(code) = lower($2)`],
  ["message", `${IN_SCOPE} AND lower(headline) = lower($2)`],
  [
    "command",
    `scope_id = $1 AND fingerprint IN (
       SELECT fingerprint FROM occurrences JOIN failures ON failures.id = failure_id
       WHERE hashtext(command) = hashtext($2) AND command = $2 AND project_id = $1
     )`,
  ],
  ["tool", `${IN_SCOPE} AND lower(tool) = lower($2)`],
];

/** The failures that have `value` as the whole of one of their fields: those with a fix first, then the latest. */
export async function lookUp(
  db: Queryable,
  { projectId, value, limit }: RequestOf<"lookUp">,
): ReturnType<Knowledge["lookUp"]> {
  for (const [field, condition] of WHOLE_VALUES) {
    const entries = await db.query<Candidate>(
      `SELECT ${CANDIDATE_COLUMNS} FROM search_entries AS entry WHERE ${condition}
       ORDER BY fix_text IS NULL,
         (SELECT last_seen FROM failures WHERE project_id = $1 AND fingerprint = entry.fingerprint) DESC NULLS LAST
       LIMIT $3`,
      // Twice as many, since a failure may have an entry in both scopes.
      [projectId, value, limit * 2],
    );
    const found = distinct(entries)
      .slice(0, limit)
      .map((entry) => ({ ...entry, score: 1 }));
    if (found.length > 0) return { field, found: await withFixes(db, projectId, found) };
  }
  return null;
}

export function similar(
  db: Database,
  { projectId, query, onlyFixed, limit }: RequestOf<"similar">,
): Promise<Found[]> {
  return db.transaction(async (transaction) => {
    const wanted = {
      text: query.text,
      fixedOr: onlyFixed ? (await linksOf(transaction, projectId)).flat() : undefined,
    };
    const own = await candidatesFor(transaction, projectId, wanted);
    const global = await candidatesFor(transaction, GLOBAL_SCOPE, wanted);
    const candidates = distinct([...own.candidates, ...global.candidates]);
    const found = await withFixes(
      transaction,
      projectId,
      best(query, candidates, limit, new Map([...global.counts, ...own.counts])),
    );
    return found.filter(({ fixes }) => !onlyFixed || fixes.length > 0);
  });
}

/** Of a failure's two entries, the one with a fix. */
function distinct(candidates: readonly Candidate[]): Candidate[] {
  const byFingerprint = new Map<string, Candidate>();
  for (const candidate of candidates) {
    if (!byFingerprint.get(candidate.fingerprint)?.fixText)
      byFingerprint.set(candidate.fingerprint, candidate);
  }
  return [...byFingerprint.values()];
}

async function withFixes(
  db: Queryable,
  projectId: string,
  candidates: readonly (Candidate & { score: number })[],
): Promise<Found[]> {
  const found: Found[] = [];
  for (const { fingerprint, headline, signature, score } of candidates) {
    const fixes = await fixesWithHistory(db, projectId, await sameFailures(db, projectId, fingerprint));
    found.push({ fingerprint, headline, signature, score, fixes: fixes.map(({ fix }) => fix) });
  }
  return found;
}
