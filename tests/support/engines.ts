// Real, empty databases for tests: embedded ones, and ones on a PostgreSQL server.
import { randomUUID } from "node:crypto";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { afterAll, beforeAll, inject } from "vitest";
import { openEmbedded } from "../../src/knowledge/drivers/embedded.ts";
import { openServer } from "../../src/knowledge/drivers/server.ts";
import { sqlKnowledge } from "../../src/knowledge/sql-knowledge.ts";

export const hasServer = inject("server") !== null;

export function copyEmptyDatabase(folder) {
  cpSync(inject("emptyDatabase"), folder, { recursive: true });
  return folder;
}

/** All copies have the same id, so a board treats them as the same knowledge base. */
export function copyMigratedDatabase(folder) {
  cpSync(inject("migratedDatabase"), folder, { recursive: true });
}

export async function runSql(url, sql, values = []) {
  const client = new pg.Client({ connectionString: url });
  await client.connect();
  try {
    return (await client.query(sql, values)).rows;
  } finally {
    await client.end();
  }
}

/** The address of a new database on the tests' server. */
export async function newServerDatabase(options = "") {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await runSql(`${inject("server")}/postgres`, `CREATE DATABASE ${name} ${options}`);
  return `${inject("server")}/${name}`;
}

export const embedded = {
  name: "embedded",
  available: true,
  async open() {
    const folder = mkdtempSync(join(tmpdir(), "waysign-"));
    const db = openEmbedded(copyEmptyDatabase(join(folder, "database")));
    return { ...db, close: () => db.close().finally(() => rmSync(folder, { recursive: true })) };
  },
};

export const server = {
  name: "server",
  available: hasServer,
  open: async () => openServer(await newServerDatabase()),
};

export const engines = [embedded, server];

/** One database for a `describe`. Both objects are empty until its tests begin. */
export function openForSuite(engine) {
  const [db, knowledge] = [{}, {}];
  beforeAll(async () => {
    Object.assign(db, await engine.open());
    Object.assign(knowledge, sqlKnowledge(db));
  });
  afterAll(() => knowledge.close());
  return { db, knowledge };
}

/** The tables that hold this text anywhere. */
export async function tablesWith(db, text) {
  const found = [];
  for (const { name } of await db.query(
    "SELECT tablename AS name FROM pg_tables WHERE schemaname = 'waysign'",
  )) {
    const rows = await db.query(`SELECT FROM waysign.${name} AS row WHERE row::text ILIKE $1`, [`%${text}%`]);
    if (rows.length > 0) found.push(name);
  }
  return found;
}
