// PGlite runs neither VACUUM nor CHECKPOINT by itself. This runs them once enough WAL has been written, and to
// wipe deleted text.
import type { PGlite } from "@electric-sql/pglite";
import { SCHEMA, type ScrubbedPart } from "./database.ts";

const WAL_BYTES_MIN = 64 * 1024 * 1024;

/**
 * Returns a row, and records the WAL position, if a vacuum is due. A vacuum takes longer as the database
 * grows, so the next one waits until as much WAL has been written as the database held at the last one. That
 * keeps its cost per write constant.
 */
const CLAIM_VACUUM = `UPDATE public.tidied SET at = pg_current_wal_lsn()
  WHERE pg_current_wal_lsn() - at > $1
    AND pg_current_wal_lsn() - at > (SELECT sum(relpages) * current_setting('block_size')::int FROM pg_class)
  RETURNING at`;

const CHECKPOINT_DUE = "SELECT FROM pg_control_checkpoint() WHERE pg_current_wal_lsn() - redo_lsn > $1";

/**
 * The WAL position of the last vacuum is stored in the database, so writes add up across restarts of the
 * daemon.
 */
export async function vacuumIfDue(pglite: PGlite): Promise<void> {
  const holds = async (sql: string): Promise<boolean> =>
    (await pglite.query(sql, [WAL_BYTES_MIN])).rows.length > 0;
  await pglite.exec("CREATE TABLE IF NOT EXISTS public.tidied AS SELECT pg_current_wal_lsn() AS at");
  if (await holds(CLAIM_VACUUM)) await pglite.exec("VACUUM (ANALYZE)");
  if (await holds(CHECKPOINT_DUE)) await pglite.exec("CHECKPOINT");
}

/** The names of the library's tables and indexes all begin alike. */
const IS_IN_PART = `relnamespace = '${SCHEMA}'::regnamespace AND starts_with(relname, 'librar') = ($1 = 'library')`;

/** Deleted text survives in dead rows, in the planner's statistics and in the WAL. This clears all three. */
export async function scrub(pglite: PGlite, part: ScrubbedPart): Promise<void> {
  const { rows } = await pglite.query<{ name: string }>(
    `WITH cleared AS (DELETE FROM pg_statistic WHERE starelid IN (SELECT oid FROM pg_class WHERE ${IS_IN_PART}))
     SELECT oid::regclass::text AS name FROM pg_class WHERE ${IS_IN_PART} AND relkind = 'r'`,
    [part],
  );
  // Each is sent on its own, because VACUUM cannot run inside a transaction.
  await pglite.exec(`VACUUM (FULL, ANALYZE) ${rows.map(({ name }) => name).join(", ")}`);
  await pglite.exec("VACUUM FULL pg_statistic");
  await pglite.exec("SELECT pg_switch_wal()");
  await pglite.exec("CHECKPOINT");
}
