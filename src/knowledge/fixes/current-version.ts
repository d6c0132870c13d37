// Which version of a fix is offered, and which waits. Both are SQL expressions over a row of `fixes`.
// `memory/revisions.ts` says the same for a board's copy.

/**
 * The latest version, unless a person's verdict holds an earlier one in place. An approval does that, and
 * so does the rejection of an observed change, since any new version would offer that change again.
 */
export const CURRENT_VERSION_ID = `coalesce(
  (SELECT CASE WHEN verdict = 'approved' OR fixes.change IS NOT NULL THEN id END FROM fix_versions
   WHERE fix_id = fixes.id AND (verdict = 'approved' OR (verdict = 'rejected' AND NOT is_declined))
   ORDER BY number DESC LIMIT 1),
  (SELECT id FROM fix_versions WHERE fix_id = fixes.id ORDER BY is_declined, number DESC LIMIT 1))`;

/** The newest version after the current one that nobody has judged, or null. */
export const revisionIdAfter = (currentNumber: string): string =>
  `(SELECT id FROM fix_versions WHERE fix_id = fixes.id AND number > ${currentNumber} AND verdict IS NULL
    ORDER BY number DESC LIMIT 1)`;
