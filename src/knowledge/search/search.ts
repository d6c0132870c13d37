// The calls that search failures: by the exact value of a field, and by similarity.
import * as z from "zod/mini";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import type { Queryable } from "../drivers/database.ts";
import { linksOf, sameFailures } from "../failures/links.ts";
import { fixesJsonOf, fixesWithHistory } from "../fixes/fixes.ts";
import type { ExactMatchField, FoundFailure } from "../model/failures.ts";
import type { Fix } from "../model/fixes.ts";
import { CANDIDATE_COLUMNS, findCandidates, type SearchCandidate } from "./candidates.ts";
import { rankBySimilarity } from "./similarity.ts";

const IN_SCOPE = `scope_id IN ($1, '${GLOBAL_SCOPE}')`;

/**
 * Selects the fixes of the row `entry`, and whether it has links. Only the few linked failures need further
 * queries.
 */
const OWN_FIXES = `${fixesJsonOf("entry.fingerprint")} AS fixes,
  EXISTS (SELECT FROM links WHERE project_id = $1 AND entry.fingerprint IN (first, second)) AS "isLinked"`;

interface OwnFixes {
  fixes: Fix[];
  isLinked: boolean;
}

/**
 * The fields that `lookUp` compares, in the order in which they are tried. $1 is the project, and $2 the
 * value.
 */
const EXACT_MATCHES: [ExactMatchField, string][] = [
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

/**
 * Finds the failures in which one whole field, such as the error code, equals `value`. Those with a fix come
 * first, and then the most recently seen.
 */
export const lookUpCall = defineCall({
  name: "lookUp",
  needs: "read",
  input: z.extend(field.page, { value: field.longText }),
  async run(
    { db },
    { projectId, value, limit },
  ): Promise<{ field: ExactMatchField; found: FoundFailure[] } | null> {
    for (const [matchedField, condition] of EXACT_MATCHES) {
      const entries = await db.query<SearchCandidate & OwnFixes>(
        `SELECT ${CANDIDATE_COLUMNS}, ${OWN_FIXES} FROM search_entries AS entry WHERE ${condition}
       ORDER BY fix_text IS NULL,
         (SELECT last_seen FROM failures WHERE project_id = $1 AND fingerprint = entry.fingerprint) DESC NULLS LAST
       LIMIT $3`,
        // Twice the limit is read, because a failure may have an entry in both the project and the global
        // scope.
        [projectId, value, limit * 2],
      );
      const found = onePerFingerprint(entries)
        .slice(0, limit)
        .map((entry) => ({ ...entry, score: 1 }));
      if (found.length > 0)
        return { field: matchedField, found: await withLinkedFixes(db, projectId, found) };
    }
    return null;
  },
});

/** Finds the failures that resemble a failure's signature or a person's words, the best match first. */
export const similarCall = defineCall({
  name: "similar",
  needs: "read",
  input: z.extend(field.page, {
    query: z.object({ kind: z.enum(["failure", "words"]), text: field.longText }),
    onlyFixed: z.boolean(),
  }),
  run({ db }, { projectId, query, onlyFixed, limit }): Promise<FoundFailure[]> {
    return db.transaction(async (transaction) => {
      const wanted = {
        text: query.text,
        fixedOr: onlyFixed ? (await linksOf(transaction, projectId)).flat() : undefined,
      };
      const own = await findCandidates(transaction, projectId, wanted);
      const global = await findCandidates(transaction, GLOBAL_SCOPE, wanted);
      const candidates = onePerFingerprint([...own.candidates, ...global.candidates]);
      const found = await withFixes(
        transaction,
        projectId,
        rankBySimilarity(query, candidates, limit, new Map([...global.counts, ...own.counts])),
      );
      return found.filter(({ fixes }) => !onlyFixed || fixes.length > 0);
    });
  },
});

/**
 * A failure may have an entry in both the project and the global scope. This keeps one, preferring the one
 * with a fix.
 */
function onePerFingerprint<Entry extends SearchCandidate>(candidates: readonly Entry[]): Entry[] {
  const byFingerprint = new Map<string, Entry>();
  for (const candidate of candidates) {
    if (!byFingerprint.get(candidate.fingerprint)?.fixText)
      byFingerprint.set(candidate.fingerprint, candidate);
  }
  return [...byFingerprint.values()];
}

type ScoredCandidate = SearchCandidate & { score: number };

async function withFixes(
  db: Queryable,
  projectId: string,
  candidates: readonly ScoredCandidate[],
): Promise<FoundFailure[]> {
  if (candidates.length === 0) return [];
  const rows = await db.query<OwnFixes & { fingerprint: string }>(
    `SELECT fingerprint, ${OWN_FIXES} FROM unnest($2::text[]) AS entry (fingerprint)`,
    [projectId, candidates.map(({ fingerprint }) => fingerprint)],
  );
  const entries = candidates.flatMap((candidate) =>
    rows.filter((row) => row.fingerprint === candidate.fingerprint).map((row) => ({ ...candidate, ...row })),
  );
  return withLinkedFixes(db, projectId, entries);
}

async function withLinkedFixes(
  db: Queryable,
  projectId: string,
  entries: readonly (ScoredCandidate & OwnFixes)[],
): Promise<FoundFailure[]> {
  const found: FoundFailure[] = [];
  for (const { fingerprint, headline, signature, score, fixes, isLinked } of entries) {
    const all =
      isLinked && (await fixesWithHistory(db, projectId, await sameFailures(db, projectId, fingerprint)));
    found.push({ fingerprint, headline, signature, score, fixes: all ? all.map(({ fix }) => fix) : fixes });
  }
  return found;
}
