import pg from "pg";
import { messageOf, WaysignError } from "../../base/errors.ts";
import { errorCode } from "../../base/files.ts";
import { CONNECT_WAIT_MS, MIGRATION_WAIT_MS, QUERY_WAIT_MS } from "../../base/limits.ts";
import { publicAddress } from "../../config/database-url.ts";
import { type Database, SCHEMA, type Transaction } from "./database.ts";

const CONNECTIONS_MAX = 2;

// Set per transaction, since a pooler may give each one another session. The timeout frees a project's
// lock when a laptop is closed in the middle of a push.
const BEGIN = `BEGIN ISOLATION LEVEL READ COMMITTED;
  SET LOCAL search_path = ${SCHEMA};
  SET LOCAL idle_in_transaction_session_timeout = ${QUERY_WAIT_MS}`;

/** The server cannot serve us now: connection, read-only, conflict, rights, resources, shutdown, I/O. */
const UNAVAILABLE_STATE = /^(08|25006|25P03|40|42501|53|55P03|57|58)/;

const TYPES: pg.CustomTypesConfig = {
  getTypeParser: (type, format) =>
    type === pg.types.builtins.INT8 ? Number : pg.types.getTypeParser(type, format),
};

export function openServer(url: string): Database {
  const pool = new pg.Pool({
    connectionString: url,
    application_name: "waysign",
    connectionTimeoutMillis: CONNECT_WAIT_MS,
    max: CONNECTIONS_MAX,
    types: TYPES,
  });
  // A connection that breaks between queries is dropped. One that breaks during a query fails that query.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));

  const unavailable = (cause: unknown): WaysignError =>
    new WaysignError("knowledge_unavailable", {
      message: `Cannot use the knowledge base at ${publicAddress(url)}: ${messageOf(cause)}.`,
      next: "Check the server, and the address that `waysign config` shows. Events wait on the board until then.",
      details:
        /^28/.test(errorCode(cause)) || /password/.test(messageOf(cause)) ? { refused_login: true } : {},
      cause,
    });

  async function transaction<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    const client = await pool.connect().catch((cause: unknown) => Promise.reject(unavailable(cause)));

    async function send(
      text: string,
      values: readonly unknown[],
      waitMs = QUERY_WAIT_MS,
    ): Promise<pg.QueryResult> {
      const query = { text, values: [...values], query_timeout: waitMs };
      try {
        return await client.query(query);
      } catch (error) {
        const isOurs = error instanceof pg.DatabaseError && !UNAVAILABLE_STATE.test(error.code ?? "");
        throw isOurs ? error : unavailable(error);
      }
    }

    try {
      await send(BEGIN, []);
      const result = await work({
        query: async (sql, parameters = []) => (await send(sql, parameters)).rows,
        script: async (sql) => void (await send(sql, [], MIGRATION_WAIT_MS)),
      });
      await send("COMMIT", []);
      client.release();
      return result;
    } catch (error) {
      // Dropping the connection rolls back, and unlike ROLLBACK it cannot hang.
      client.release(true);
      throw error;
    }
  }

  return {
    transaction,
    query: (sql, parameters) => transaction((session) => session.query(sql, parameters)),
    close: () => pool.end(),
  };
}
