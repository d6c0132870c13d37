import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openEmbedded } from "../../src/knowledge/drivers/embedded.ts";
import { createEmptyDatabase } from "../../src/knowledge/drivers/empty-database.ts";
import { sqlKnowledge } from "../../src/knowledge/sql-knowledge.ts";
import { findPostgres, startPostgres } from "./postgres-server.ts";

const NO_SERVER = `No initdb was found, so the tests on a PostgreSQL server are left out: the "server" half of
tests/knowledge, and those of teams, backups and faults. To run them, install PostgreSQL 15 or later
(Debian: apt-get install postgresql; macOS: brew install postgresql@17).`;

export default async function setup(project) {
  const bin = findPostgres();
  if (!bin && process.env.CI === "true") throw new Error(`${NO_SERVER}\nUnder CI=true that is a failure.`);

  // Copying a database is quicker than creating one, which waits for the disk.
  const folder = mkdtempSync(join(tmpdir(), "waysign-template-"));
  await createEmptyDatabase(join(folder, "database"));
  const migrated = sqlKnowledge(openEmbedded(join(folder, "migrated")));
  await migrated.migrate({});
  await migrated.close();

  const server = bin && startPostgres(bin);
  project.provide("emptyDatabase", join(folder, "database"));
  project.provide("migratedDatabase", join(folder, "migrated"));
  project.provide("bytecode", join(folder, "bytecode"));
  project.provide("server", server ? server.address : null);
  return () => {
    rmSync(folder, { recursive: true });
    if (server) server.stop();
    else console.warn(`\n${NO_SERVER}\n`);
  };
}
