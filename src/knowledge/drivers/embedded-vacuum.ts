// PGlite runs neither VACUUM nor CHECKPOINT by itself, so this runs each once enough WAL has been written.
import type { PGlite } from "@electric-sql/pglite";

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
