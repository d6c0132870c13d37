// The server as a careful administrator sets it up.

import { execFileSync } from "node:child_process";
import { chownSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { shippedMigrations } from "../../../src/core/package.ts";
import { openServer } from "../../../src/knowledge/drivers/server.ts";
import { migrate } from "../../../src/knowledge/schema/migrate.ts";
import { sqlKnowledge } from "../../../src/knowledge/sql-knowledge.ts";
import { hasServer, runSql } from "../../support/engines.ts";
import { failureEvent, fixEvent, joinProject } from "../../support/events.ts";
import { migrationAfter } from "../../support/migrations.ts";
import { freePort, makeCertificate } from "../../support/network.ts";
import { PGBOUNCER, startPgBouncer } from "../../support/pgbouncer.ts";
import { findPostgres, startPostgres } from "../../support/postgres-server.ts";
import { missingModule } from "../../support/sandbox.ts";
import { filesWith, times } from "../../support/scratch.ts";
import { UNPRIVILEGED } from "../../support/user.ts";
import { newTeam } from "./support.ts";

const PASSWORD = "c0rrect h@rse/%20#$";

describe.runIf(hasServer)(
  "a server that wants TLS and a password, for a role that owns only a schema",
  () => {
    let [server, port, cert, databases] = [undefined, 0, "", 0];

    beforeAll(async () => {
      port = await freePort();
      server = startPostgres(findPostgres(), {
        port,
        settings: ["listen_addresses=127.0.0.1", "ssl=on"],
        prepare(data) {
          const made = makeCertificate(data);
          if (UNPRIVILEGED) chownSync(made.key, UNPRIVILEGED.uid, UNPRIVILEGED.gid);
          writeFileSync(
            join(data, "pg_hba.conf"),
            "local all all trust\nhostssl all all 127.0.0.1/32 scram-sha-256\n",
          );
          cert = made.cert;
        },
      });
      await runSql(`${server.address}/postgres`, `CREATE ROLE app LOGIN PASSWORD '${PASSWORD}'`);
    });
    afterAll(() => server.stop());

    async function newDatabase({ hasSchema = true } = {}) {
      const name = `team_${++databases}`;
      await runSql(`${server.address}/postgres`, `CREATE DATABASE ${name}`);
      const asAdmin = (sql) => runSql(`${server.address}/${name}`, sql);
      if (hasSchema) await asAdmin("CREATE SCHEMA waysign AUTHORIZATION app");
      const bare = `postgres://app@localhost:${port}/${name}`;
      return { name, asAdmin, bare, url: `${bare}?sslmode=verify-full&sslrootcert=${cert}` };
    }

    test("each thing that is missing is named with what to do, and the password nowhere", async () => {
      const { asAdmin, bare, url } = await newDatabase({ hasSchema: false });
      const { box, member } = await newTeam(url);
      const desk = member("desk");
      await desk.record(missingModule("zod"));
      const secrets = join(desk.env.WAYSIGN_HOME, "secrets.env");
      const errorWith = async (address) =>
        (await desk.json(["sync"], { env: { WAYSIGN_DATABASE_URL: address }, exit: [4, 5] })).error;
      expect((await errorWith(url)).next).toContain("password");

      writeFileSync(secrets, `WAYSIGN_DATABASE_PASSWORD='${PASSWORD}'\n`, { mode: 0o600 });
      const errors = [
        await errorWith(`${bare}?sslmode=disable`),
        await errorWith(`${bare}?sslmode=verify-full`),
        await errorWith(url),
      ];
      expect(errors).toMatchObject([
        { next: expect.stringContaining("sslmode") },
        { next: expect.stringContaining("sslrootcert") },
        { statement: "CREATE SCHEMA waysign AUTHORIZATION app;" },
      ]);
      await asAdmin(errors[2].statement);
      expect((await desk.json(["stats"])).occurrences).toBe(1);
      expect(await asAdmin("SELECT FROM pg_class WHERE relnamespace = 'public'::regnamespace")).toEqual([]);
      expect(JSON.stringify([errors, await desk.json(["config"]), await desk.cli(["doctor"])])).not.toContain(
        "c0rrect",
      );
      expect(filesWith("c0rrect", box.root)).toEqual([secrets]);
    });

    test("the compose file's SQL gives a role all that it needs", async () => {
      const { name } = await newDatabase({ hasSchema: false });
      const { configs } = parse(readFileSync(join(import.meta.dirname, "../../../compose.yaml"), "utf8"));
      execFileSync(
        join(dirname(realpathSync(join(findPostgres(), "initdb"))), "psql"),
        ["-X", "--set=ON_ERROR_STOP=1", `${server.address}/${name}`],
        {
          input: configs.role.content,
          env: { WAYSIGN_DATABASE_PASSWORD: PASSWORD },
        },
      );
      const url = `postgres://waysign@localhost:${port}/${name}?sslmode=require`;
      const knowledge = sqlKnowledge(openServer(url, { password: PASSWORD }));
      onTestFinished(() => knowledge.close());
      expect((await (await joinProject(knowledge)).push(failureEvent("boom"))).position).toBe(1);
    });

    test("queries are not compiled, even where the server's settings ask for it", async () => {
      const { asAdmin, name, url } = await newDatabase();
      await asAdmin(`ALTER DATABASE ${name} SET jit = on`);
      const db = openServer(url, { password: PASSWORD });
      onTestFinished(() => db.close());
      expect(await db.query("SHOW jit")).toEqual([{ jit: "off" }]);
    });

    test("a missing extension gets the statement for an administrator", async () => {
      const { asAdmin, url } = await newDatabase();
      const db = openServer(url, { password: PASSWORD });
      onTestFinished(() => db.close());
      const shipped = shippedMigrations("knowledge");
      const later = { ...migrationAfter(shipped)("SELECT similarity('a', 'b')"), extensions: ["pg_trgm"] };
      const { details } = await migrate(db, [...shipped, later]).catch((error) => error);
      expect(details.statement).toBe("CREATE EXTENSION IF NOT EXISTS pg_trgm;");
      await asAdmin(details.statement);
      await migrate(db, [...shipped, later]);
      expect(await asAdmin("SELECT FROM waysign.schema_migrations")).toHaveLength(shipped.length + 1);
    });

    test.runIf(PGBOUNCER)(
      "behind PgBouncer in transaction mode, many machines migrate, flush and pull at once",
      async () => {
        const { name, asAdmin } = await newDatabase();
        const url = await startPgBouncer(`${server.address.replace("admin@", "app@")}/${name}`);
        const [machines, rounds] = [12, 6];
        const shop = { name: "git.example/shop", origin: "git.example/shop", roots: ["a".repeat(40)] };
        const pulled = await Promise.all(
          times(machines, async (machine) => {
            const knowledge = sqlKnowledge(openServer(url));
            onTestFinished(() => knowledge.close());
            const project = await joinProject(knowledge, shop);
            const seen = { after: 0, fixes: 0 };
            async function pull() {
              const { changes } = await project.pull({ after: seen.after });
              Object.assign(seen, {
                after: changes.at(-1)?.changeNumber ?? seen.after,
                fixes: seen.fixes + changes.length,
              });
              return seen.fixes;
            }
            for (let round = 0; round < rounds; round++) {
              // The same failures in opposite orders, which is how writers deadlock.
              const failures = times(5, (n) => failureEvent(`boom ${machine % 2 ? n : 4 - n}`));
              await project.push(
                ...failures,
                fixEvent("boom 0", "npm ci"),
                fixEvent("boom 1", "all", { global: true }),
              );
              await pull();
            }
            return pull;
          }),
        );
        for (const pull of pulled) expect(await pull()).toBe(machines * rounds);
        expect(await asAdmin("SELECT occurrences::int FROM waysign.failures")).toEqual(
          times(5, () => ({ occurrences: machines * rounds })),
        );
        expect(await asAdmin("SELECT FROM pg_stat_database WHERE deadlocks > 0")).toEqual([]);
      },
    );
  },
);
