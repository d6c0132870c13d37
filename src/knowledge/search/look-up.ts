// Finds failures by the exact value of a field. In all of this SQL, $1 is the project and $2 the value.
import * as z from "zod/mini";
import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import type { Queryable } from "../drivers/database.ts";
import { unrevisedFixesJsonOf } from "../fixes/fixes.ts";
import type { ExactMatches, ExactMatchField, FoundFailure } from "../model/failures.ts";
import { CANDIDATE_COLUMNS, ONE_PER_FAILURE, type SearchCandidate, WITH_FIX_FIRST } from "./candidates.ts";
import { IS_LINKED, MARKS_AND_LINKS, type OwnFixes, withFixes, withLinkedFixes } from "./found.ts";

const IN_SCOPE = `scope_id IN ($1, '${GLOBAL_SCOPE}')`;
const FINGERPRINT = /^[0-9a-f]{12}$/i;

/** The fields that many failures can share, in the order in which their matches are listed. */
const SHARED_FIELDS: [ExactMatchField, string][] = [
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

const MAY_HAVE_FIX = `(entry.fingerprint IN (SELECT fingerprint FROM fixes WHERE ${IN_SCOPE}) OR ${IS_LINKED})`;

const lookUpInput = z.extend(field.page, { value: field.longText, onlyFixed: z.optional(z.boolean()) });
type LookUp = z.output<typeof lookUpInput>;
type Entry = SearchCandidate & { score: number };

/**
 * Finds the failures in which one whole field, such as the error code, equals `value`. The answer is the first
 * field that matches, with the later ones as `further`, which an older service does not send. Within a field,
 * failures with a fix come first, and then the most recently seen.
 */
export const lookUpCall = defineCall({
  name: "lookUp",
  needs: "read",
  input: lookUpInput,
  async run({ db }, request): Promise<(ExactMatches & { further?: ExactMatches[] }) | null> {
    const found = FINGERPRINT.test(request.value) ? await byFingerprint(db, request) : [];
    if (found.length > 0) return { field: "fingerprint", found };
    const [first, ...further] = await bySharedFields(db, request);
    return first ? { ...first, further } : null;
  },
});

/** A fingerprint of older rules leads to several failures, if newer rules have split it. */
async function byFingerprint(db: Queryable, { projectId, value, limit }: LookUp): Promise<FoundFailure[]> {
  const entries = await db.query<Entry & (OwnFixes | { fixes: null })>(
    `SELECT ${ONE_PER_FAILURE} ${CANDIDATE_COLUMNS}, 1 AS score,
       ${unrevisedFixesJsonOf("entry.fingerprint")} AS fixes, ${MARKS_AND_LINKS}
     FROM search_entries AS entry
     WHERE ${IN_SCOPE} AND fingerprint = ANY(
       lower($2) || ARRAY(SELECT fingerprint FROM former_fingerprints WHERE project_id = $1 AND former = lower($2))
     ) ORDER BY ${WITH_FIX_FIRST}`,
    [projectId, value],
  );
  const unfixed = ({ fixText }: SearchCandidate): number => Number(fixText === null);
  const fixedFirst = entries.sort((first, second) => unfixed(first) - unfixed(second)).slice(0, limit);
  return fixedFirst.every((entry) => entry.fixes !== null)
    ? withLinkedFixes(db, projectId, fixedFirst)
    : withFixes(db, projectId, fixedFirst);
}

async function bySharedFields(
  db: Queryable,
  { projectId, value, onlyFixed, limit }: LookUp,
): Promise<ExactMatches[]> {
  const selects = SHARED_FIELDS.map(
    ([name, condition], place) => `(
      SELECT '${name}' AS field, ${place} AS place, ${CANDIDATE_COLUMNS},
        (SELECT last_seen FROM failures WHERE project_id = $1 AND fingerprint = entry.fingerprint)
      FROM search_entries AS entry WHERE ${condition} AND ${onlyFixed ? MAY_HAVE_FIX : "true"}
      ORDER BY fix_text IS NULL, last_seen DESC NULLS LAST, fingerprint LIMIT $3
    )`,
  );
  const rows = await db.query<SearchCandidate & { field: ExactMatchField }>(
    `SELECT field, fingerprint, headline, signature FROM (${selects.join(" UNION ALL ")}) AS found
     ORDER BY place, "fixText" IS NULL, last_seen DESC NULLS LAST, fingerprint`,
    // Twice the limit is read, because a failure may have an entry in both the project and the global scope.
    [projectId, value, limit * 2],
  );
  const firsts = new Map<string, (typeof rows)[number] & { score: number }>();
  for (const row of rows)
    if (firsts.size < limit && !firsts.has(row.fingerprint))
      firsts.set(row.fingerprint, { ...row, score: 1 });
  const found = await withFixes(db, projectId, [...firsts.values()]);
  return SHARED_FIELDS.map(([name]) => ({
    field: name,
    found: found.filter(({ fingerprint }) => firsts.get(fingerprint)?.field === name),
  })).filter((matches) => matches.found.length > 0);
}
