// PGlite neither vacuums nor checkpoints by itself. We do each once enough has been written to the log.
import type { PGlite } from "@electric-sql/pglite";

const WAL_BYTES_MIN = 64 * 1024 * 1024;

/**
 * A vacuum with its analysis takes the longer the larger the database is. So it waits until as much has been
 * written as the database held at the last one, which keeps its share of each write the same.
 */
const CLAIM_VACUUM = `UPDATE public.tidied SET at = pg_current_wal_lsn()
  WHERE pg_current_wal_lsn() - at > $1
    AND pg_current_wal_lsn() - at > (SELECT sum(relpages) * current_setting('block_size')::int FROM pg_class)
  RETURNING at`;

const CHECKPOINT_DUE = "SELECT FROM pg_control_checkpoint() WHERE pg_current_wal_lsn() - redo_lsn > $1";

/** The marks are kept in the database, so that many short lives add up to a tidying too. */
export async function vacuumIfDue(pglite: PGlite): Promise<void> {
  const holds = async (sql: string): Promise<boolean> =>
    (await pglite.query(sql, [WAL_BYTES_MIN])).rows.length > 0;
  await pglite.exec("CREATE TABLE IF NOT EXISTS public.tidied AS SELECT pg_current_wal_lsn() AS at");
  if (await holds(CLAIM_VACUUM)) await pglite.exec("VACUUM (ANALYZE)");
  if (await holds(CHECKPOINT_DUE)) await pglite.exec("CHECKPOINT");
}
