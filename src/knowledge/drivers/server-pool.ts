// A pool of connections to a PostgreSQL server. It tries TLS and plain connections in the order that
// `sslmode` prescribes.
import type { ConnectionOptions } from "node:tls";
import pg from "pg";
import { messageOf } from "../../core/errors.ts";
import { errorCode } from "../../core/files/files.ts";
import type { Env } from "../../core/files/paths.ts";
import { withoutParameters } from "../../core/settings/database-url.ts";
import { guardLogin } from "./server-login.ts";
import { type ConnectionSecurity, SECURITY_PARAMETERS, securityOf } from "./server-security.ts";
import { tlsOptions } from "./server-tls.ts";

export interface ServerPool {
  connect(): Promise<pg.PoolClient>;
  end(): Promise<void>;
}

export const NO_TLS = /does not support SSL/;
const FAILED_HANDSHAKE = /^(ERR_O?SSL_|EPROTO)|before secure TLS connection|error establishing an SSL/;

/** The address is not validated, and nothing is opened, until the first `connect`. */
export function serverPool(url: string, config: pg.PoolConfig, env: Env): ServerPool {
  const plain = {
    ...config,
    connectionString: withoutParameters(url, SECURITY_PARAMETERS),
    ssl: false,
    sslnegotiation: "postgres",
  } as const;
  /** There is one pool for each attempt that `sslmode` allows. For "prefer" they are TLS and then plain. */
  let pools: pg.Pool[] | undefined;

  function openPools(): pg.Pool[] {
    const security = securityOf(url, env, { isSocket: new pg.Client(plain).host.startsWith("/") });
    return security.attempts.map((usesTls) => {
      const pool = new pg.Pool({ ...plain, Client: clientFor(security, usesTls, env) });
      // These errors can be ignored. The pool drops a connection that breaks while idle, and one that breaks
      // during a query also fails that query.
      return pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
    });
  }

  return {
    async connect() {
      pools ??= openPools();
      const [first, second] = pools as [pg.Pool, pg.Pool?];
      // The fallback is used while it has open connections. Once they have closed, the preferred way is tried
      // again.
      if (second?.totalCount) return second.connect();
      try {
        return await first.connect();
      } catch (error) {
        if (!second || !mayWorkOtherwise(error)) throw error;
        return second.connect().catch((later: unknown) => {
          throw mayWorkOtherwise(later) && !NO_TLS.test(messageOf(error)) ? error : later;
        });
      }
    },
    end: async () => void (await Promise.all(pools?.map((pool) => pool.end()) ?? [])),
  };
}

function clientFor(security: ConnectionSecurity, usesTls: boolean, env: Env): typeof pg.Client {
  const withTls = {
    sslnegotiation: security.negotiation,
    enableChannelBinding: security.channelBinding !== "disable",
  };
  return class extends pg.Client {
    constructor(config?: pg.ClientConfig) {
      const ssl: ConnectionOptions = {};
      super(usesTls ? { ...config, ...withTls, ssl } : config);
      const { connection } = this;
      // When a login fails on the client's side, `pg` leaves the socket open, which keeps the process alive
      // for a minute.
      connection.on("error", () => connection.stream.destroy());
      guardLogin(connection, security, usesTls);
      if (!usesTls) return;
      // The TLS files are read for each connection, so that a renewed certificate is used. An error is
      // emitted and not thrown, because the pool could not catch it.
      connection.once("connect", () => {
        try {
          Object.assign(ssl, tlsOptions(security, env));
        } catch (error) {
          connection.emit("error", error);
        }
      });
    }
  };
}

/**
 * Whether a connection failed because of TLS or the lack of it, so that the other way may work. 28000 is a
 * refusal by pg_hba.conf, and 08P01 one by PgBouncer. Unlike libpq, waysign does not retry a wrong password
 * the other way.
 */
function mayWorkOtherwise(error: unknown): boolean {
  const [code, message] = [errorCode(error), messageOf(error)];
  if (code === "28000" || code === "08P01") return !/authentication failed/.test(message);
  return NO_TLS.test(message) || FAILED_HANDSHAKE.test(code) || FAILED_HANDSHAKE.test(message);
}
