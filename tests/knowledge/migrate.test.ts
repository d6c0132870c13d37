import { describe, expect, onTestFinished, test } from "vitest";
import { shippedMigrations } from "../../src/core/package.ts";
import { sqlKnowledge } from "../../src/knowledge/sql-knowledge.ts";
import { engines } from "../support/engines.ts";
import { migrationAfter } from "../support/migrations.ts";
import { times } from "../support/scratch.ts";

const shipped = shippedMigrations("knowledge");
const later = migrationAfter(shipped);

for (const engine of engines) {
  describe.runIf(engine.available)(engine.name, () => {
    async function open() {
      const db = await engine.open();
      onTestFinished(() => db.close());
      return db;
    }

    test("looking changes nothing, and of several that migrate at once each step is applied by one", async () => {
      const db = await open();
      const names = shipped.map(({ name }) => name);
      for (const _ of [1, 2])
        expect(await sqlKnowledge(db).schema({})).toMatchObject({ version: 0, pending: names });
      const results = await Promise.all(times(4, () => sqlKnowledge(db).migrate({})));
      expect(results.flatMap(({ applied }) => applied).sort()).toEqual(names);
    });

    test("an approved fix that a revision had replaced comes back, and boards pull it again", async () => {
      const db = await open();
      await sqlKnowledge(
        db,
        shipped.slice(
          0,
          shipped.findIndex(({ name }) => name.endsWith("-tokens")),
        ),
      ).migrate({});
      await db.transaction((transaction) =>
        transaction.script(`INSERT INTO projects (id, name, change_number) VALUES ('shop', 'shop', 7);
          INSERT INTO fixes (id, project_id, fingerprint, scope_id, change_number, sighting)
          VALUES ('revised', 'shop', 'a', 'shop', 6, '{}'), ('untouched', 'shop', 'b', 'shop', 7, '{}');
          INSERT INTO fix_versions (id, fix_id, number, text, verdict, origin, agent, created_at)
          SELECT *, 'recorded', 'east', now() FROM (VALUES ('1', 'revised', 1, 'npm ci', 'approved'),
            ('2', 'revised', 2, 'npm i', NULL), ('3', 'untouched', 1, 'make', 'approved')) AS given;
          INSERT INTO outcomes VALUES ('1', 'east', '', 'success', now()), ('1', 'west', '', 'success', now())`),
      );
      const { changes } = await sqlKnowledge(db).pull({
        boardId: "desk",
        scopeId: "shop",
        after: 7,
        limit: 10,
      });
      expect(changes).toMatchObject([
        { changeNumber: 8, fix: { text: "npm ci", successes: 2, revision: { text: "npm i" } } },
      ]);
      expect(await db.query("SELECT change_number FROM projects WHERE id = 'shop'")).toEqual([
        { change_number: 8 },
      ]);
    });

    test("a migration that fails leaves no trace, and those before it stay", async () => {
      const db = await open();
      const broken = later("CREATE TABLE half (x int); SELECT 1 / 0");
      await expect(sqlKnowledge(db, [...shipped, broken]).migrate({})).rejects.toThrow(/division by zero/);
      expect(await sqlKnowledge(db).schema({})).toMatchObject({ version: shipped.length, pending: [] });
      expect(await db.query("SELECT to_regclass('half') AS half")).toEqual([{ half: null }]);
    });

    test("a newer schema is refused, unless it says that it serves this client", async () => {
      const db = await open();
      await sqlKnowledge(db, [...shipped, later("CREATE TABLE added (x int)", shipped.length)]).migrate({});
      expect(await sqlKnowledge(db).identify({})).toHaveProperty("id");
      await db.query("UPDATE schema_migrations SET oldest_client = NULL");
      await expect(sqlKnowledge(db).stats({ projectId: "" })).rejects.toMatchObject({ code: "schema_newer" });
    });

    test("an altered schema is refused, also by a client that has used it before", async () => {
      const db = await open();
      const knowledge = sqlKnowledge(db);
      await knowledge.identify({});
      await db.query("UPDATE schema_migrations SET checksum = 'other' WHERE version = 1");
      await expect(knowledge.identify({})).rejects.toMatchObject({
        code: "schema_altered",
        message: expect.stringContaining(shipped[0].name),
      });
    });
  });
}
