import type { Migration } from "../../migrations/ledger.ts";
import { shippedMigrations } from "../core/package.ts";
import { absorb } from "./backup/store/absorb.ts";
import { dump, listProjects } from "./backup/store/dump.ts";
import { findCases, reviewCase } from "./cases/cases.ts";
import { packagesOf, setPackage } from "./cases/packages.ts";
import { type Database, queryRow } from "./drivers/database.ts";
import type { OpenKnowledge } from "./knowledge.ts";
import { countUses } from "./library/counts.ts";
import { findByWords, readDocument } from "./library/find.ts";
import { openLibrary, putDocuments } from "./library/put.ts";
import { findNearest, storeVectors, tidyVectors, unembedded } from "./library/vectors.ts";
import { schemaReport } from "./schema-report.ts";
import { lookUp, similar } from "./search/search.ts";
import { auditLog } from "./store/audit.ts";
import { forget } from "./store/erasure/forget.ts";
import { prunable, prune, retentionDays, storeRetention } from "./store/erasure/retention.ts";
import { failureDetail, listFailures } from "./store/failures.ts";
import { awaitingReview, copy, listFixes, pull } from "./store/fixes.ts";
import { push } from "./store/intake/push.ts";
import { join } from "./store/join.ts";
import { setLink } from "./store/links.ts";
import { migrate, readSchemaStatus } from "./store/migrate.ts";
import { linkProject, namesOf, placeProject, projectByName } from "./store/projects.ts";
import { stats, trend } from "./store/stats.ts";
import { elsewhere, unfixed } from "./store/team.ts";
import { upgrade } from "./store/upgrade.ts";
import { createToken, findToken, listTokens, revokeToken } from "./team/tokens.ts";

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

  function migrated<Given extends unknown[], Answer>(work: (...given: Given) => Promise<Answer>) {
    return async (...given: Given): Promise<Answer> => {
      if (!isCurrent) await migrateNow();
      return work(...given);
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
    linkProject: migrated((request) => linkProject(db, request)),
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
    trend: migrated((request) => trend(db, request)),
    copy: migrated((request) => copy(db, request)),
    elsewhere: migrated((request) => elsewhere(db, request)),
    unfixed: migrated((page) => unfixed(db, page)),

    verify: migrated(async () => {
      await db.verify?.();
      return {};
    }),
    projects: migrated(() => listProjects(db)),
    projectNames: migrated(({ projectId }) => namesOf(db, projectId)),
    forget: migrated((request) => forget(db, request)),
    retention: migrated(() => retentionDays(db)),
    setRetention: migrated(async ({ days, actor }) => {
      await db.transaction((transaction) => storeRetention(transaction, days, actor));
      return retentionDays(db);
    }),
    prune: migrated((request) => prune(db, request)),
    prunable: migrated(() => prunable(db)),
    audit: migrated((request) => auditLog(db, request)),
    dump: migrated((request, take) => dump(db, request, take)),
    placeProject: migrated(async (record) => ({ id: (await placeProject(db, record)).id })),
    absorb: migrated((request) => absorb(db, request)),
    createToken: migrated((request) => createToken(db, request)),
    revokeToken: migrated((request) => revokeToken(db, request)),
    tokens: migrated(() => listTokens(db)),
    findToken: migrated(({ hash }) => findToken(db, hash)),

    cases: migrated((request) => findCases(db, request)),
    reviewCase: migrated((request) => reviewCase(db, request)),
    packages: migrated(({ projectId }) => packagesOf(db, projectId)),
    setPackage: migrated((request) => setPackage(db, request)),

    libraryOpen: migrated((request) => openLibrary(db, request)),
    libraryPut: migrated((request) => putDocuments(db, request)),
    libraryFind: migrated((request) => findByWords(db, request)),
    libraryNearest: migrated((request) => findNearest(db, request)),
    libraryRead: migrated((request) => readDocument(db, request)),
    libraryUnembedded: migrated((request) => unembedded(db, request)),
    libraryEmbed: migrated((request) => storeVectors(db, request)),
    libraryTidy: migrated((request) => tidyVectors(db, request)),
    libraryReturned: migrated(({ keys }) =>
      countUses(
        db,
        keys.map((key) => ({ ...key, verdict: "returned" })),
      ),
    ),
    libraryJudge: migrated(({ verdicts }) => countUses(db, verdicts)),
    close: () => db.close(),
  };
}
