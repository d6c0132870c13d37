// The `Database` for a PostgreSQL server, with timeouts, retries and errors that say what to check.
import pg from "pg";
import { messageOf, WaysignError } from "../../core/errors.ts";
import { errorCode } from "../../core/files/files.ts";
import type { Env } from "../../core/files/paths.ts";
import { publicAddress, withParameters } from "../../core/settings/database-url.ts";
import { retrying } from "../../core/time/retry.ts";
import { connectionDenied, isConnectionDenied } from "../connection-denied.ts";
import { CONNECT_WAIT_MS, CONNECTIONS_MAX, MIGRATION_WAIT_MS, QUERY_WAIT_MS } from "../limits.ts";
import { type Database, SCHEMA, type Transaction, type TransactionKind } from "./database.ts";
import { LoginRefused } from "./server-login.ts";
import { serverNotifications } from "./server-notifications.ts";
import { NO_TLS, serverPool } from "./server-pool.ts";

export interface ServerOptions {
  /** Used if the address holds no password. */
  password?: string;
  connectionsMax?: number;
  /** The source of libpq's variables, such as PGSSLMODE. */
  env?: Env;
}

/**
 * The SQLSTATE codes that mean the server cannot serve waysign now, and not that a query is wrong: a lost
 * connection, a read-only server, a conflict, missing rights, a lack of resources, a shutdown or an I/O
 * error.
 */
const UNAVAILABLE_STATE = /^(08|25006|25P03|40|42501|53|55P03|57|58)/;
/**
 * The errors that are worth a retry: a conflict between transactions, too many connections, a restart, or a
 * pooled connection that the server has dropped.
 */
const TRANSIENT_CAUSE =
  /^(40001|40P01|53300|57P0[1-3]|ECONNRESET|EPIPE)$|^Connection terminated unexpectedly/;
/**
 * The client waits this much longer than the server's statement timeout, so that the server cancels the query
 * first and leaves nothing running.
 */
const CLIENT_GRACE_MS = 1000;

const TYPES: pg.CustomTypesConfig = {
  getTypeParser: (type, format) =>
    type === pg.types.builtins.INT8 ? Number : pg.types.getTypeParser(type, format),
};

/**
 * The settings are made for each transaction, because a pooler such as PgBouncer may give each one a
 * different session. The idle timeout releases a project's lock if a laptop is closed in the middle of a
 * push. JIT is off because the planner overrates our queries with many subqueries, and then spends seconds on
 * compiling what runs in a fraction of one.
 */
function begin(kind: TransactionKind, waitMs: number): string {
  return `BEGIN ISOLATION LEVEL ${kind === "snapshot" ? "REPEATABLE READ READ ONLY" : "READ COMMITTED"};
    SET LOCAL search_path = ${SCHEMA}, public;
    SET LOCAL jit = off;
    SET LOCAL statement_timeout = ${waitMs};
    SET LOCAL idle_in_transaction_session_timeout = ${QUERY_WAIT_MS}`;
}

export function openServer(
  url: string,
  { password, connectionsMax = CONNECTIONS_MAX.client, env = process.env }: ServerOptions = {},
): Database {
  const config = {
    application_name: "waysign",
    connectionTimeoutMillis: CONNECT_WAIT_MS,
    max: connectionsMax,
    types: TYPES,
  };
  const pool = serverPool(withParameters(url, { password }), config, env);
  const notifications = serverNotifications(serverPool(withParameters(url, { password }), config, env));

  async function connect(): Promise<pg.PoolClient> {
    try {
      return await pool.connect();
    } catch (cause) {
      throw cause instanceof WaysignError ? cause : unavailable(url, cause);
    }
  }

  async function attempt<T>(
    work: (transaction: Transaction) => Promise<T>,
    kind: TransactionKind,
  ): Promise<T> {
    const client = await connect();
    const waitMs = kind === "brief" ? QUERY_WAIT_MS : MIGRATION_WAIT_MS;

    async function send(text: string, values: readonly unknown[], limitMs: number): Promise<pg.QueryResult> {
      const query = { text, values: [...values], query_timeout: limitMs };
      try {
        return await client.query(query);
      } catch (error) {
        const isOurs = error instanceof pg.DatabaseError && !UNAVAILABLE_STATE.test(error.code ?? "");
        throw isOurs ? error : unavailable(url, error);
      }
    }
    const query = (sql: string, values: readonly unknown[] = []) =>
      send(sql, values, waitMs + CLIENT_GRACE_MS);

    try {
      // Behind a pooler, the first statement is what really connects to the server, so it has the connect
      // timeout.
      await send(begin(kind, waitMs), [], CONNECT_WAIT_MS);
      const result = await work({
        query: async (sql, parameters) => (await query(sql, parameters)).rows,
        script: async (sql) => void (await query(sql)),
      });
      await query("COMMIT");
      client.release();
      return result;
    } catch (error) {
      // Dropping the connection rolls back, and unlike ROLLBACK it cannot hang.
      client.release(true);
      throw error;
    }
  }

  function transaction<T>(
    work: (session: Transaction) => Promise<T>,
    kind: TransactionKind = "brief",
  ): Promise<T> {
    // A snapshot is not retried, because it may already have passed rows to its caller, who would get them
    // twice.
    return retrying(
      () => attempt(work, kind),
      (error) => (kind !== "snapshot" && isTransient(error) ? 0 : undefined),
    );
  }

  return {
    transaction,
    query: (sql, parameters) => transaction((session) => session.query(sql, parameters)),
    notifications,
    close: async () => void (await Promise.all([notifications.close(), pool.end()])),
  };
}

function isTransient(error: unknown): boolean {
  const cause = error instanceof WaysignError ? error.cause : undefined;
  return (
    cause !== undefined && [errorCode(cause), messageOf(cause)].some((text) => TRANSIENT_CAUSE.test(text))
  );
}

function unavailable(url: string, cause: unknown): WaysignError {
  if (isConnectionDenied(cause)) return connectionDenied(publicAddress(url), cause);
  const why = messageOf(cause).replace(
    /^SASL: .*client password must be.*/,
    "it wants a password, and none is set",
  );
  const isLogin =
    !(cause instanceof LoginRefused) &&
    (errorCode(cause).startsWith("28") || /password|authentication failed/.test(why));
  return new WaysignError("knowledge_unavailable", {
    message: `Cannot use the knowledge base at ${publicAddress(url)}: ${why}.`,
    next: `${adviceFor(cause, why, isLogin)} Events wait on the board until then.`,
    details: isLogin ? { refused_login: true } : {},
    cause,
  });
}

function adviceFor(cause: unknown, why: string, isLogin: boolean): string {
  if (cause instanceof LoginRefused)
    return "No password was sent that way. Check that this is the right server, and its pg_hba.conf.";
  if (NO_TLS.test(why))
    return "The address demands TLS. Check that this is the right server, and its setting `ssl`.";
  if (/^E(NOENT|ACCES|ISDIR):/.test(why))
    return "Check the files that the address names, and give each by its full path.";
  if (/no encryption|SSL (off|required)/.test(why))
    return "It wants TLS: add ?sslmode=verify-full to the address.";
  if (/certificate/.test(why))
    return "Check the server's name, or add &sslrootcert=FILE with its authority's certificate.";
  if (isLogin) return "Check the role and its password. `waysign config` shows where that is read from.";
  return "Check the server, and the address that `waysign config` shows.";
}
