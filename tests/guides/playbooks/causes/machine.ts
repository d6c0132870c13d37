import pg from "pg";
import { onTestFinished } from "vitest";
import { newServerDatabase } from "../../../support/engines.ts";
import { freePort, silentPort } from "../../../support/network.ts";
import { findPostgres } from "../../../support/postgres-server.ts";
import { running } from "./failure-sandbox.ts";

const onPort = (findPort, commandFor) => async (sandbox) => running(commandFor(await findPort()))(sandbox);
const psql = (url, sql) => `PATH="$PATH:${findPostgres()}" psql "${url}" -c '${sql}'`;
const onDatabase = (commandFor) => async (sandbox) =>
  running(await commandFor(await newServerDatabase()))(sandbox);

const TWO_WRITERS = `import sqlite3
first, second = (sqlite3.connect("shop.db", timeout=0) for _ in range(2))
first.execute("BEGIN IMMEDIATE")
second.execute("BEGIN IMMEDIATE")`;

export const MACHINE_CAUSES = {
  "port-in-use": [
    onPort(silentPort, (port) => `node -e 'require("net").createServer().listen(${port}, "127.0.0.1")'`),
    onPort(silentPort, (port) => `python3 -c 'import socket; socket.socket().bind(("127.0.0.1", ${port}))'`),
  ],
  "local-service-down": [
    onPort(freePort, (port) => `node -e 'require("net").connect(${port}, "127.0.0.1")'`),
  ],
  "too-many-open-files": [running(`ulimit -n 64; node -e 'for (;;) require("fs").openSync("notes.txt")'`)],
  "sqlite-locked": [running(`python3 -c '${TWO_WRITERS}'`)],
};

export const POSTGRES_CAUSES = {
  "local-service-down": [onPort(freePort, (port) => psql(`postgres://127.0.0.1:${port}/shop`, "SELECT 1"))],
  "database-not-created": [onDatabase((url) => psql(`${url}_mine`, "SELECT 1"))],
  "migrations-not-applied": [onDatabase((url) => psql(url, "SELECT FROM coupons"))],
  "migration-already-applied": [
    onDatabase((url) => `${psql(url, "CREATE TABLE coupons ()")} && ${psql(url, "CREATE TABLE coupons ()")}`),
  ],
  "database-in-use": [
    onDatabase(async (url) => {
      const other = new pg.Client({ connectionString: url });
      await other.connect();
      onTestFinished(() => other.end());
      return psql(new URL("postgres", url), `DROP DATABASE ${other.database}`);
    }),
  ],
};
