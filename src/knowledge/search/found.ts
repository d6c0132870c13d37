// Adds their fixes to the failures that a search has found.
import type { Queryable } from "../drivers/database.ts";
import { IS_PREEXISTING } from "../failures/flaky-and-preexisting.ts";
import { sameFailures } from "../failures/links.ts";
import { fixesJsonOf, fixesWithHistory } from "../fixes/fixes.ts";
import type { FailureMarks, FoundFailure } from "../model/failures.ts";
import type { Fix } from "../model/fixes.ts";

export const IS_LINKED =
  "EXISTS (SELECT FROM links WHERE project_id = $1 AND entry.fingerprint IN (first, second))";

const MARKS = `(
  SELECT json_build_object('preexisting', coalesce(${IS_PREEXISTING}, false), 'flaky', retries_passed > 0)
  FROM failures WHERE project_id = $1 AND fingerprint = entry.fingerprint
)`;

/** Selects the marks of the row `entry`, and whether it has links. Only the few linked failures need further queries. */
export const MARKS_AND_LINKS = `${MARKS} AS marks, ${IS_LINKED} AS "isLinked"`;

export interface OwnFixes {
  fixes: Fix[];
  marks: FailureMarks | null;
  isLinked: boolean;
}

type ScoredFailure = Omit<FoundFailure, "fixes" | "marks">;

export async function withFixes(
  db: Queryable,
  projectId: string,
  failures: readonly ScoredFailure[],
): Promise<FoundFailure[]> {
  if (failures.length === 0) return [];
  const rows = await db.query<OwnFixes>(
    `SELECT ${fixesJsonOf("entry.fingerprint")} AS fixes, ${MARKS_AND_LINKS}
     FROM unnest($2::text[]) WITH ORDINALITY AS entry (fingerprint, place) ORDER BY place`,
    [projectId, failures.map(({ fingerprint }) => fingerprint)],
  );
  const entries = failures.map((failure, index) => ({
    ...failure,
    fixes: [],
    marks: null,
    isLinked: false,
    ...rows[index],
  }));
  return withLinkedFixes(db, projectId, entries);
}

export async function withLinkedFixes(
  db: Queryable,
  projectId: string,
  entries: readonly (ScoredFailure & OwnFixes)[],
): Promise<FoundFailure[]> {
  const found: FoundFailure[] = [];
  for (const { fingerprint, headline, signature, score, typos, fixes: own, marks, isLinked } of entries) {
    const all =
      isLinked && (await fixesWithHistory(db, projectId, await sameFailures(db, projectId, fingerprint)));
    const fixes = all ? all.map(({ fix }) => fix) : own;
    found.push({
      fingerprint,
      headline,
      signature,
      score,
      fixes,
      ...(marks && { marks }),
      ...(typos && { typos }),
    });
  }
  return found;
}
