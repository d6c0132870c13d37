import pg from "pg";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { newTeam, newToken, startService } from "../knowledge/team/support.ts";
import { hasServer, runSql } from "../support/engines.ts";
import { findPostgres, startPostgres } from "../support/postgres-server.ts";
import { SOON } from "../support/sandbox.ts";
import { crashServer } from "./support.ts";

const LEASE_MS = 3000;
const HELD = 6;

/** Makes the server wait at a claim's line, for a lock that the test holds. */
const haltAt = (trigger) => `
  CREATE FUNCTION public.halt() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF NEW.line ->> 'kind' = 'claimed' THEN PERFORM pg_advisory_xact_lock_shared(1); END IF;
    RETURN NULL;
  END $$;
  CREATE CONSTRAINT TRIGGER halt AFTER INSERT ON waysign.task_log ${trigger} FOR EACH ROW EXECUTE FUNCTION public.halt();
  SELECT pg_advisory_lock(1)`;

const BEFORE_COMMIT = haltAt("INITIALLY IMMEDIATE");
/** The server has the COMMIT by then, and carries it out even if its client has died. */
const IN_COMMIT = haltAt("INITIALLY DEFERRED");

describe.runIf(hasServer)("shared tasks", () => {
  let [server, databases] = [undefined, 0];
  beforeAll(() => {
    server = startPostgres(findPostgres());
  });
  afterAll(() => server.stop());

  /** East and west share T-001. They have no daemon, and with `isServed` only a token. */
  async function scene({ isServed }) {
    await runSql(`${server.address}/postgres`, `CREATE DATABASE tasks_${++databases}`);
    const { url, member } = await newTeam(`${server.address}/tasks_${databases}`);
    const operator = isServed && member("operator");
    const token = operator && (await newToken(operator, "team"));
    let service = operator && (await startService(operator));
    const way = service
      ? { WAYSIGN_SERVICE_URL: service.url, WAYSIGN_SERVICE_TOKEN: token }
      : { WAYSIGN_DATABASE_URL: url };
    const [east, west] = ["east", "west"].map((name) =>
      member(name, { ...way, WAYSIGN_SHARED_TASKS: "true" }),
    );
    await east.json(["task", "add", "Add refunds"]);

    return {
      east,
      west,
      /** Starts east's claim, and waits until the server has halted in it. */
      async claimUntil(halt) {
        const lock = new pg.Client({ connectionString: url }).on("error", () => {});
        await lock.connect();
        await lock.query(halt);
        const claim = east.start(["claim", "T-001", "--json"]).ended;
        const waiting = "SELECT FROM pg_locks WHERE objid = 1 AND NOT granted";
        await expect.poll(async () => (await lock.query(waiting)).rowCount, SOON).toBe(1);
        return { claim, goOn: () => lock.end() };
      },
      async killService() {
        service.child.kill("SIGKILL");
        await service.ended;
      },
      async restartService() {
        service = await startService(operator, "--port", new URL(service.url).port);
      },
      log: async () =>
        (await runSql(url, "SELECT line FROM waysign.task_log ORDER BY change_number")).map(
          ({ line }) => `${line.kind} ${line.agent} ${line.fence}`,
        ),
      sql: (sql) => runSql(url, sql),
    };
  }

  const ADDED = "added east@east 0";

  test("kill -9 of the service before a claim's commit leaves the task free", async () => {
    const { east, west, claimUntil, killService, restartService, log } = await scene({ isServed: true });
    const { claim, goOn } = await claimUntil(BEFORE_COMMIT);
    await killService();
    await goOn();
    expect(await claim).toMatchObject({ code: 4, stdout: expect.stringContaining("may or may not") });

    await restartService();
    await west.json(["claim", "T-001"]);
    expect((await east.json(["done", "T-001", "mine"], { exit: HELD })).error.code).toBe("held");
    await west.json(["done", "T-001", "added"]);
    expect(await log()).toEqual([ADDED, "claimed west@west 1", "finished west@west 1"]);
  });

  test("kill -9 of the service between a claim's commit and its answer leaves a holder, who is told", async () => {
    const { east, west, claimUntil, killService, restartService, log } = await scene({ isServed: true });
    const { claim, goOn } = await claimUntil(IN_COMMIT);
    await killService();
    await goOn();
    expect(await claim).toMatchObject({ code: 4, stdout: expect.stringContaining("may or may not") });
    await expect.poll(log, SOON).toEqual([ADDED, "claimed east@east 1"]);

    await restartService();
    expect((await west.json(["claim", "T-001"], { exit: HELD })).error.holder).toBe("east@east");
    expect((await east.cli(["task", "list"])).stderr).toContain("You hold T-001");
    await east.json(["done", "T-001", "added"]);
    expect(await log()).toEqual([ADDED, "claimed east@east 1", "finished east@east 1"]);
  });

  test("kill -9 of the server in a claim's commit leaves one holder", async () => {
    const { east, west, claimUntil, log } = await scene({ isServed: false });
    const { claim } = await claimUntil(IN_COMMIT);
    await crashServer(server);
    // The claim succeeds if the server is back in time for one of the driver's retries.
    const { code } = await claim;
    expect([0, 4]).toContain(code);
    await west.json(["claim", "T-001"], { exit: code === 0 ? HELD : 0 });

    const [winner, loser, name] = code === 0 ? [east, west, "east@east"] : [west, east, "west@west"];
    await loser.json(["done", "T-001", "mine"], { exit: HELD });
    await winner.json(["done", "T-001", "added"]);
    expect(await log()).toEqual([ADDED, `claimed ${name} 1`, `finished ${name} 1`]);
  });

  test.each(["server", "service"])(
    "after an outage of the %s a holder has one full lease",
    async (victim) => {
      const { east, west, killService, restartService, sql } = await scene({
        isServed: victim === "service",
      });
      await west.json(["sync"]);
      await east.json(["claim", "T-001"]);
      // The lease has run out, as in a long outage. A short `stale_after` would also make the holder itself stale.
      await sql(
        `UPDATE waysign.task_boards SET lease_ms = ${LEASE_MS}, renewed_ms = renewed_ms - ${10 * LEASE_MS}`,
      );
      if (victim === "service") await killService();

      const downAtMs = Date.now();
      await (victim === "service" ? restartService() : crashServer(server));
      await expect
        .poll(async () => (await west.cli(["claim", "T-001"])).code, { ...SOON, interval: 500 })
        .toBe(0);
      const [{ at }] = await sql("SELECT max((line ->> 'atMs')::bigint) AS at FROM waysign.task_log");
      expect(Number(at) - downAtMs).toBeGreaterThan(LEASE_MS);

      const late = await east.json(["done", "T-001", "too late"], { exit: HELD });
      expect(late.error).toMatchObject({ holder: "west@west", taken_by: "west@west" });
    },
  );
});
