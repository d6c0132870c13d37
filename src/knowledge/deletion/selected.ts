// The SQL that finds what a `ForgetSelection` covers. It must agree with `covers` in `model/tombstones.ts`,
// which does the same for boards and backups.

import { GLOBAL_SCOPE } from "../../core/workspace/project-names.ts";
import type { Queryable } from "../drivers/database.ts";
import type { ForgetSelection } from "../model/tombstones.ts";

export interface SelectedRows {
  fixes: { id: string; fingerprint: string; isGlobal: boolean }[];
  /**
   * `isWhole` is true if the failure itself is deleted, and false if some of its occurrences or fixes stay.
   */
  failures: { fingerprint: string; occurrences: number; isWhole: boolean }[];
}

interface Columns {
  fingerprint: string;
  at: string;
  host: string;
  machine: string;
}

/** The parameters $1 to $5 of every statement that uses `isSelected`. */
export function parametersOf(
  projectId: string,
  { fingerprints, host, since, until }: ForgetSelection,
): unknown[] {
  return [projectId, fingerprints ?? null, host ?? null, since ?? null, until ?? null];
}

export function isSelected({ fingerprint, at, host, machine }: Columns): string {
  return `coalesce(($2::text[] IS NULL OR ${fingerprint} = ANY($2))
    AND ($3::text IS NULL OR lower($3) IN (lower(${host}), lower(${machine})))
    AND ($4::text IS NULL OR ${at} >= $4::text::timestamptz)
    AND ($5::text IS NULL OR ${at} < $5::text::timestamptz), false)`;
}

const source = { fingerprint: "fingerprint", host: "host", machine: "machine" };

export const OCCURRENCE_IS_SELECTED = isSelected({ ...source, at: "at" });

/** If any version is selected the whole fix is, because later versions may repeat its text. */
const SELECTED_FIXES = `SELECT id, fingerprint, scope_id = '${GLOBAL_SCOPE}' AS "isGlobal" FROM fixes
  WHERE project_id = $1 AND EXISTS (
    SELECT FROM fix_versions WHERE fix_id = fixes.id AND ${isSelected({ ...source, at: "created_at" })}
  )`;

const SELECTED_FAILURES = `WITH going AS (${SELECTED_FIXES})
  SELECT fingerprint, selected AS occurrences,
    selected = failures.occurrences AND NOT EXISTS (
      SELECT FROM fixes WHERE project_id = $1 AND fingerprint = failures.fingerprint AND id NOT IN (SELECT id FROM going)
    ) AS "isWhole"
  FROM failures, LATERAL (
    SELECT count(*) AS selected FROM occurrences WHERE failure_id = failures.id AND ${OCCURRENCE_IS_SELECTED}
  ) AS counted
  WHERE project_id = $1 AND ($2::text[] IS NULL OR fingerprint = ANY($2))
    AND (selected > 0 OR fingerprint IN (SELECT fingerprint FROM going) OR coalesce($3, $4, $5) IS NULL)
  ORDER BY last_seen DESC`;

export async function findSelected(
  db: Queryable,
  projectId: string,
  selection: ForgetSelection,
): Promise<SelectedRows> {
  const parameters = parametersOf(projectId, selection);
  return {
    fixes: await db.query(SELECTED_FIXES, parameters),
    failures: await db.query(SELECTED_FAILURES, parameters),
  };
}
