// SQL expressions, over a row of `fixes`, for the version that is offered and the revision that waits for
// approval. They must agree with `src/fixes/board-copy/fixes/revisions.ts`, which does the same for the
// board's copy.

/**
 * The current version is the latest one, unless a person's verdict holds an earlier one in place. An approval
 * does that. So does the rejection of an observed change, because any new version would offer that change
 * again.
 */
export const CURRENT_VERSION_ID = `coalesce(
  (SELECT CASE WHEN verdict = 'approved' OR fixes.change IS NOT NULL THEN id END FROM fix_versions
   WHERE fix_id = fixes.id AND (verdict = 'approved' OR (verdict = 'rejected' AND NOT is_declined))
   ORDER BY number DESC LIMIT 1),
  (SELECT id FROM fix_versions WHERE fix_id = fixes.id ORDER BY is_declined, number DESC LIMIT 1))`;

/** The id of the newest version after the current one that has no verdict yet, or null. */
export const revisionIdAfter = (currentNumber: string): string =>
  `(SELECT id FROM fix_versions WHERE fix_id = fixes.id AND number > ${currentNumber} AND verdict IS NULL
    ORDER BY number DESC LIMIT 1)`;
