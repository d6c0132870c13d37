import { type Queryable, queryRow } from "../drivers/database.ts";

/** The database's current time. It is the only clock that all machines of a team share. */
export async function nowMs(db: Queryable): Promise<number> {
  const sql = "SELECT ceil(extract(epoch FROM clock_timestamp()) * 1000)::bigint AS ms";
  return (await queryRow<{ ms: number }>(db, sql)).ms;
}

/** The SQL for the milliseconds since a timestamp. */
export const ageMs = (column: string): string => `(extract(epoch FROM now() - ${column}) * 1000)::bigint`;

/**
 * The SQL that formats a timestamp like JavaScript's `toISOString`, whatever the server's time zone and date
 * style.
 */
export function isoText(column: string): string {
  return `to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
}

/**
 * The SET clause that adds the counts and dates of the failure aliased `theirs` to the one aliased `ours`.
 */
export const MERGE_FAILURE_TOTALS = `occurrences = ours.occurrences + theirs.occurrences,
  retries = ours.retries + theirs.retries,
  retries_passed = ours.retries_passed + theirs.retries_passed,
  preexisting_keys = CASE WHEN theirs.preexisting_at > coalesce(ours.preexisting_at, '-infinity')
    THEN theirs.preexisting_keys ELSE ours.preexisting_keys END,
  preexisting_commit = CASE WHEN theirs.preexisting_at > coalesce(ours.preexisting_at, '-infinity')
    THEN theirs.preexisting_commit ELSE ours.preexisting_commit END,
  preexisting_at = greatest(ours.preexisting_at, theirs.preexisting_at),
  first_seen = least(ours.first_seen, theirs.first_seen),
  last_seen = greatest(ours.last_seen, theirs.last_seen)`;
