import pg from "pg";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hasServer, runSql } from "../support/engines.ts";
import { findPostgres, startPostgres } from "../support/postgres-server.ts";
import { missingModule, SOON } from "../support/sandbox.ts";
import { crashServer, NO_DAEMON, scene } from "./support.ts";

const EVENTS = 1200;
const WAIT = "PERFORM pg_advisory_xact_lock_shared(1)";

const onCreating = (table) => `
  CREATE FUNCTION public.halt() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
    IF to_regclass('waysign.${table}') IS NOT NULL THEN ${WAIT}; END IF;
  END $$;
  CREATE EVENT TRIGGER halt ON ddl_command_end EXECUTE FUNCTION public.halt()`;

const onSecondBatch = (trigger) => `
  CREATE FUNCTION public.halt() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF (SELECT sum(occurrences) FROM waysign.failures) > 500 THEN ${WAIT}; END IF;
    RETURN NULL;
  END $$;
  ${trigger} EXECUTE FUNCTION public.halt()`;

/** Each makes the server wait at that moment, for a lock that the test holds. */
const MOMENTS = [
  { moment: "a first start", halt: onCreating("schema_migrations") },
  { moment: "a migration", halt: onCreating("tombstones") },
  {
    moment: "a batch",
    isMigrated: true,
    halt: onSecondBatch("CREATE TRIGGER halt AFTER INSERT ON waysign.occurrences"),
  },
  {
    moment: "a commit",
    isMigrated: true,
    halt: onSecondBatch(
      "CREATE CONSTRAINT TRIGGER halt AFTER UPDATE ON waysign.failures INITIALLY DEFERRED FOR EACH ROW",
    ),
  },
];

describe.runIf(hasServer)("with a server", () => {
  let [server, databases] = [undefined, 0];
  beforeAll(() => {
    server = startPostgres(findPostgres());
  });
  afterAll(() => server.stop());

  async function newScene() {
    const url = `${server.address}/faults_${++databases}`;
    await runSql(`${server.address}/postgres`, `CREATE DATABASE faults_${databases}`);
    return { url, ...scene({ env: { WAYSIGN_DATABASE_URL: url } }) };
  }

  describe.each(["command", "daemon", "server"])("kill -9 of the %s", (victim) => {
    test.each(MOMENTS)("during $moment", async ({ halt, isMigrated }) => {
      const { url, box, repo, record, daemonPid, expectEachOnce } = await newScene();
      if (isMigrated) await box.json(repo, ["db", "migrate"]);
      const holder = new pg.Client({ connectionString: url }).on("error", () => {});
      await holder.connect();
      await holder.query(`${halt}; SELECT pg_advisory_lock(1)`);

      await record(EVENTS, "all", victim === "command" ? NO_DAEMON : {});
      const command = victim === "command" && box.start(repo, ["sync"], { env: NO_DAEMON });
      const waiting = async () =>
        (await holder.query("SELECT FROM pg_locks WHERE objid = 1 AND NOT granted")).rowCount;
      await expect.poll(waiting, SOON).toBe(1);
      if (victim === "server") await crashServer(server);
      else process.kill(command ? command.child.pid : await daemonPid(), "SIGKILL");
      await holder.end();
      await expectEachOnce(EVENTS);
      expect(await runSql(url, "SELECT count(*)::int FROM waysign.occurrences")).toEqual([{ count: EVENTS }]);
    });
  });

  test("while it hangs, agents go on and what needs it says so", async () => {
    const { box, repo, record, expectEachOnce } = await newScene();
    await box.recordWithFix(repo, missingModule("zod"), "npm i zod");
    await box.json(repo, ["sync"]);
    server.signalAll("SIGSTOP");
    try {
      await record(5, "meanwhile");
      const failing = ["run", "--", "sh", "-c", 'printf %s "$0"; exit 7', missingModule("zod")];
      expect(await box.cli(repo, failing)).toMatchObject({
        code: 7,
        stderr: expect.stringContaining("npm i zod"),
      });
      await box.json(repo, ["sync"], { exit: 4 });
    } finally {
      server.signalAll("SIGCONT");
    }
    await expectEachOnce(7);
  });
});
