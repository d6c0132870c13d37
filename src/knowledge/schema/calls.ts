// The calls about the database as a whole: its identity, its schema and its integrity.

import { defineCall } from "../calls/define-call.ts";
import * as field from "../calls/fields.ts";
import { queryRow } from "../drivers/database.ts";
import type { Access } from "../model/access.ts";
import { readSchemaStatus } from "./migrate.ts";
import { type SchemaReport, schemaReport } from "./report.ts";

/**
 * Answers with the knowledge base's id. Every sync begins with this call, and it always checks the schema, so
 * that a long-running daemon notices when a teammate's upgrade has migrated a shared server.
 */
export const identifyCall = defineCall({
  name: "identify",
  needs: "read",
  input: field.nothing,
  managesSchema: true,
  async run({ db, migrateNow }): Promise<{ id: string; access?: Access }> {
    await migrateNow();
    return queryRow(db, "SELECT id FROM knowledge_base");
  },
  restrictAnswer: (identity, token) => ({ ...identity, access: token.access }),
});

/** Reports the schema's version and the pending migrations, without applying them. */
export const schemaCall = defineCall({
  name: "schema",
  needs: "read",
  input: field.nothing,
  managesSchema: true,
  async run({ db, migrations }): Promise<SchemaReport & { engine: string }> {
    const sql = "SELECT 'PostgreSQL ' || split_part(current_setting('server_version'), ' ', 1) AS engine";
    const { engine } = await queryRow<{ engine: string }>(db, sql);
    return { ...schemaReport(await readSchemaStatus(db, migrations)), engine };
  },
});

export const migrateCall = defineCall({
  name: "migrate",
  needs: "admin",
  input: field.nothing,
  projects: () => "all",
  managesSchema: true,
  run: async ({ migrateNow }) => ({ applied: await migrateNow() }),
});

/** Reads every page of an embedded database, and fails if one is damaged. On a server it does nothing. */
export const verifyCall = defineCall({
  name: "verify",
  needs: "local",
  input: field.nothing,
  async run({ db }): Promise<object> {
    await db.verify?.();
    return {};
  },
});
