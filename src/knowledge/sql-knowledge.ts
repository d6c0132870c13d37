import type { Migration } from "../../migrations/ledger.ts";
import { shippedMigrations } from "../core/package.ts";
import { KNOWLEDGE_CALLS } from "./call-list.ts";
import type { AnyCall } from "./calls/define-call.ts";
import type { Database } from "./drivers/database.ts";
import type { Knowledge, KnowledgeMethod, OpenKnowledge } from "./knowledge.ts";
import { migrate } from "./schema/migrate.ts";

/** The knowledge base that runs each call's SQL on this database, which may be embedded or a server. */
export function sqlKnowledge(
  db: Database,
  migrations: Migration[] = shippedMigrations("knowledge"),
): OpenKnowledge {
  let isMigrated = false;

  async function migrateNow(): Promise<string[]> {
    isMigrated = false;
    const applied = await migrate(db, migrations);
    isMigrated = true;
    return applied;
  }

  const knowledge = knowledgeFrom(async (call, request, ...rest) => {
    if (!isMigrated && !call.managesSchema) await migrateNow();
    return call.run({ db, migrations, migrateNow }, request, ...rest);
  });
  return { ...knowledge, close: () => db.close() };
}

/** Builds a `Knowledge` whose every method hands its call's definition and its arguments to `dispatch`. */
export function knowledgeFrom(
  dispatch: (
    call: AnyCall & { name: KnowledgeMethod },
    request: unknown,
    ...rest: unknown[]
  ) => Promise<unknown>,
): Knowledge {
  const methods = KNOWLEDGE_CALLS.map((call) => [
    call.name,
    (request: unknown, ...rest: unknown[]) => dispatch(call, request, ...rest),
  ]);
  return Object.fromEntries(methods) as Knowledge;
}
