import type { Migration } from "../../migrations/ledger.ts";
import { shippedMigrations } from "../base/package.ts";
import { type Database, queryRow } from "./drivers/database.ts";
import type { OpenKnowledge } from "./knowledge.ts";
import { schemaReport } from "./schema-report.ts";
import { lookUp, similar } from "./search/search.ts";
import { failureDetail, listFailures } from "./store/failures.ts";
import { awaitingReview, listFixes, pull } from "./store/fixes.ts";
import { setLink } from "./store/links.ts";
import { migrate, readSchemaStatus } from "./store/migrate.ts";
import { join, linkProject, projectByName } from "./store/projects.ts";
import { push } from "./store/push.ts";
import { stats } from "./store/stats.ts";
import { upgrade } from "./store/upgrade.ts";

/** The knowledge base as SQL, on either engine. */
export function sqlKnowledge(
  db: Database,
  migrations: Migration[] = shippedMigrations("knowledge"),
): OpenKnowledge {
  let isCurrent = false;

  async function migrateNow(): Promise<{ applied: string[] }> {
    isCurrent = false;
    const applied = await migrate(db, migrations);
    isCurrent = true;
    return { applied };
  }

  function migrated<Request, Answer>(work: (request: Request) => Promise<Answer>) {
    return async (request: Request): Promise<Answer> => {
      if (!isCurrent) await migrateNow();
      return work(request);
    };
  }

  return {
    // Every sync begins here, so a long-lived daemon notices when a teammate's upgrade changes the schema.
    async identify() {
      await migrateNow();
      return queryRow<{ id: string }>(db, "SELECT id FROM knowledge_base");
    },
    async schema() {
      const sql = "SELECT 'PostgreSQL ' || split_part(current_setting('server_version'), ' ', 1) AS engine";
      const { engine } = await queryRow<{ engine: string }>(db, sql);
      return { ...schemaReport(await readSchemaStatus(db, migrations)), engine };
    },
    migrate: migrateNow,
    join: migrated((request) => join(db, request)),
    findProject: migrated(async ({ name }) => {
      const project = await projectByName(db, name);
      return project ? { id: project.id, name: project.name } : null;
    }),
    linkProject: migrated(({ projectId, intoId }) => linkProject(db, projectId, intoId)),
    push: migrated((request) => push(db, request)),
    pull: migrated((request) => pull(db, request)),
    failure: migrated(({ projectId, fingerprint }) => failureDetail(db, projectId, fingerprint)),
    failures: migrated((page) => listFailures(db, page)),
    fixes: migrated((page) => listFixes(db, page)),
    awaitingReview: migrated((page) => awaitingReview(db, page)),
    lookUp: migrated((request) => lookUp(db, request)),
    similar: migrated((request) => similar(db, request)),
    setLink: migrated((request) => setLink(db, request)),
    upgrade: migrated(async ({ projectId }) => ({ upgraded: await upgrade(db, projectId) })),
    stats: migrated(({ projectId }) => stats(db, projectId)),
    close: () => db.close(),
  };
}
