import { readFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import type { Database } from "../../../src/knowledge/drivers/database.ts";
import { openEmbedded } from "../../../src/knowledge/drivers/embedded.ts";
import { openServer } from "../../../src/knowledge/drivers/server.ts";
import type { Knowledge } from "../../../src/knowledge/knowledge.ts";
import { sqlKnowledge } from "../../../src/knowledge/sql-knowledge.ts";
import { findPostgres, startPostgres } from "../../support/postgres-server.ts";
import { OWN_CPU, type Stopwatch, serverStopwatch } from "./clocks.ts";
import { removeFolder, scratchFolder } from "./scratch.ts";

export const ENGINES = findPostgres() ? ["embedded", "server"] : ["embedded"];

/** As on a small server of a team's. The tests' own does not sync. */
const SERVER_SETTINGS = ["fsync=on", "shared_buffers=1GB", "max_wal_size=4GB"];

export interface Engine {
  db: Database;
  knowledge: Knowledge;
  stopwatch: Stopwatch;
  /** Of a server. */
  url?: string;
}

let server: ReturnType<typeof startPostgres> | undefined;
let databases = 0;

process.on("exit", () => server?.stop());

const postmasterPid = (): number =>
  Number.parseInt(readFileSync(join(server?.folder ?? "", "data/postmaster.pid"), "utf8"), 10);

async function onServer(sql: string): Promise<string> {
  server ??= startPostgres(findPostgres(), { settings: SERVER_SETTINGS });
  await runAlone(`${server.address}/postgres`, sql);
  return server.address;
}

/** Outside a transaction, and without the driver's time limit. */
export async function runAlone(url: string, sql: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

/** An empty knowledge base, for as long as `work` takes. */
export async function withEngine<T>(name: string, work: (engine: Engine) => Promise<T>): Promise<T> {
  const folder = scratchFolder();
  const database = `bench_${++databases}`;
  const url = name === "server" ? `${await onServer(`CREATE DATABASE ${database}`)}/${database}` : undefined;
  const db = url ? openServer(url) : openEmbedded(join(folder, "database"));
  const knowledge = sqlKnowledge(db);
  try {
    await knowledge.migrate({});
    return await work({ db, knowledge, url, stopwatch: url ? serverStopwatch(postmasterPid()) : OWN_CPU });
  } finally {
    await knowledge.close();
    if (url) await onServer(`DROP DATABASE ${database} WITH (FORCE)`);
    removeFolder(folder);
  }
}
