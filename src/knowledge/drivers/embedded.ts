// Runs PostgreSQL inside this process, through PGlite. Two processes on one folder would silently corrupt it,
// so only the holder of the daemon's lock may open it.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { PGlite } from "@electric-sql/pglite";
import type { Database, ScrubbedPart, Transaction } from "./database.ts";
import { explainFailedQuery } from "./embedded-faults.ts";
import { scrub, vacuumIfDue } from "./embedded-vacuum.ts";
import { startPglite } from "./pglite.ts";

const TRANSACTIONS_PER_VACUUM_CHECK = 20;

export function openEmbedded(folder: string): Database {
  let starting: Promise<PGlite> | undefined;
  let transactions = 0;

  function engine(): Promise<PGlite> {
    // After a failed start the next query tries again, since the user may have fixed the cause.
    starting ??= startPglite(folder).catch((error: unknown) => {
      starting = undefined;
      throw error;
    });
    return starting;
  }

  async function ready(): Promise<PGlite> {
    // PGlite's queries resolve without yielding to the event loop, so a long sync would starve other callers.
    await nextTurn();
    return engine();
  }

  const explained = (error: unknown): Promise<never> => Promise.reject(explainFailedQuery(folder, error));

  return {
    async query<Row>(sql: string, parameters: readonly unknown[] = []): Promise<Row[]> {
      return (await (await ready()).query<Row>(sql, [...parameters]).catch(explained)).rows;
    },

    async transaction<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
      const pglite = await ready();
      if (transactions++ % TRANSACTIONS_PER_VACUUM_CHECK === 0) await vacuumIfDue(pglite).catch(explained);
      return pglite
        .transaction((session) =>
          work({
            query: async <Row>(sql: string, parameters: readonly unknown[] = []) =>
              (await session.query<Row>(sql, [...parameters])).rows,
            script: async (sql) => void (await session.exec(sql)),
          }),
        )
        .catch(explained);
    },

    async scrub(part: ScrubbedPart): Promise<void> {
      await scrub(await ready(), part).catch(explained);
    },

    async verify(): Promise<void> {
      await (await ready()).exec("VACUUM (DISABLE_PAGE_SKIPPING, INDEX_CLEANUP ON)").catch(explained);
    },

    async close(): Promise<void> {
      const pglite = await starting?.catch(() => undefined);
      starting = undefined;
      await pglite?.close();
    },
  };
}
